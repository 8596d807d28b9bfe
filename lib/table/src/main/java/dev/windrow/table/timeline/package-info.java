/** Instants, their files in both timeline layouts, and snapshots of a timeline. */
@NullMarked
package dev.windrow.table.timeline;

import org.jspecify.annotations.NullMarked;
