/** Changing a table safely: the lock, instant times, heartbeats, markers, completion, rollback. */
@NullMarked
package dev.windrow.table.transaction;

import org.jspecify.annotations.NullMarked;
