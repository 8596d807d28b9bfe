package dev.windrow.client.key;

import dev.windrow.client.input.InputBatch;
import dev.windrow.table.WindrowException;

/** Why a row cannot be written. */
public record RowFault(String column, String reason) {
  /** The error that names the row's place in its input. */
  public WindrowException at(InputBatch input, int row) {
    return input.fault(row, column, reason);
  }
}
