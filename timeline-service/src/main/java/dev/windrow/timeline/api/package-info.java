/** The JSON API: what it answers, and whom. */
@NullMarked
package dev.windrow.timeline.api;

import org.jspecify.annotations.NullMarked;
