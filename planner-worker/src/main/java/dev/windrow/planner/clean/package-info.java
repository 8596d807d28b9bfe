/** Decides which files a clean deletes, and writes its plan. */
@NullMarked
package dev.windrow.planner.clean;

import org.jspecify.annotations.NullMarked;
