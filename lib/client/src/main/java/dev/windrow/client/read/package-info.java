/** Which files and rows a query reads. */
@NullMarked
package dev.windrow.client.read;

import org.jspecify.annotations.NullMarked;
