/** What executors and committers keep under {@code .hoodie/.windrow} while a plan is pending. */
@NullMarked
package dev.windrow.table.staging;

import org.jspecify.annotations.NullMarked;
