package dev.windrow.client.write;

import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;

/**
 * A write does not continue the table's position, because another worker has moved that. Nothing
 * was written. Read the position again, and the records from there.
 */
public final class PositionConflictException extends WindrowException {
  PositionConflictException(Table table, String reason) {
    super("Cannot commit to %s: %s. Nothing was written.".formatted(table.location(), reason));
  }
}
