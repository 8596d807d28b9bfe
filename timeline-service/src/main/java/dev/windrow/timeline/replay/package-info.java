/** Folds a table's events into its timeline and live files at any moment. */
@NullMarked
package dev.windrow.timeline.replay;

import org.jspecify.annotations.NullMarked;
