/** The messages that the services exchange. {@code events-1.avsc} describes every field. */
@NullMarked
package dev.windrow.events;

import org.jspecify.annotations.NullMarked;
