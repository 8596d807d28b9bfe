/** Finding the tables of a lake, and deciding which to serve first. */
@NullMarked
package dev.windrow.services.lake;

import org.jspecify.annotations.NullMarked;
