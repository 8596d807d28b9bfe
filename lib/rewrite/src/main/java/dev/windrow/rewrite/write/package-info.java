/** Encodes batches into pages, row groups and Hudi's footer entries. */
@NullMarked
package dev.windrow.rewrite.write;

import org.jspecify.annotations.NullMarked;
