/** Page compression and Parquet's run-length and bit-packed integers. */
@NullMarked
package dev.windrow.rewrite.codec;

import org.jspecify.annotations.NullMarked;
