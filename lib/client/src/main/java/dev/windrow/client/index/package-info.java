/** Finds the stored rows that have given keys. */
@NullMarked
package dev.windrow.client.index;

import org.jspecify.annotations.NullMarked;
