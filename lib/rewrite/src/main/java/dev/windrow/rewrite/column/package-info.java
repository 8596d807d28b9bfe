/** Batches of one column's values in primitive arrays, and the interface that streams them. */
@NullMarked
package dev.windrow.rewrite.column;

import org.jspecify.annotations.NullMarked;
