/** Whole rows in column form: choosing some, and packing them one by one. */
@NullMarked
package dev.windrow.rewrite.batch;

import org.jspecify.annotations.NullMarked;
