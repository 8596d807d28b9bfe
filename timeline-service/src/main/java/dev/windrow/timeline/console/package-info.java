/** Serves the console's page. */
@NullMarked
package dev.windrow.timeline.console;

import org.jspecify.annotations.NullMarked;
