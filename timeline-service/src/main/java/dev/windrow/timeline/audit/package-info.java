/** Compares a table with its events. */
@NullMarked
package dev.windrow.timeline.audit;

import org.jspecify.annotations.NullMarked;
