package dev.windrow.ingest.format;

import dev.windrow.client.input.InputBatch;

/** A batch of rows in the order of their records. A delete is a row that is marked as deleted. */
public final class DecodedRows {
  private final InputBatch input;
  private final int[] records;

  DecodedRows(InputBatch input, int[] records) {
    this.input = input;
    this.records = records;
  }

  public InputBatch input() {
    return input;
  }

  /** Returns the place of a row's record in the list that was decoded. Two rows may share one. */
  public int recordOf(int row) {
    return records[row];
  }
}
