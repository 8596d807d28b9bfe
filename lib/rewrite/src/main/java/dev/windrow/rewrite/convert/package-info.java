/** Matches a stored schema to the table's, and converts levels and values exactly or refuses. */
@NullMarked
package dev.windrow.rewrite.convert;

import org.jspecify.annotations.NullMarked;
