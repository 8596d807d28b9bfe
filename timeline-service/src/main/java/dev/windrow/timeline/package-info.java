/** The timeline service: each change of a table's timeline becomes an event. */
@NullMarked
package dev.windrow.timeline;

import org.jspecify.annotations.NullMarked;
