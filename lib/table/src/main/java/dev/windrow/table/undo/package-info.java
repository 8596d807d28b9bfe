/** Savepoints, restores, and the rollbacks that an operator asks for. */
@NullMarked
package dev.windrow.table.undo;

import org.jspecify.annotations.NullMarked;
