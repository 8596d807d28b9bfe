/** The ranges and samples of columns, as bytes that compare like their values. */
@NullMarked
package dev.windrow.rewrite.range;

import org.jspecify.annotations.NullMarked;
