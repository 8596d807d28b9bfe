package dev.windrow.client.input;

import org.apache.avro.generic.GenericRecord;

/** Rows to write. */
public final class Input {
  final Iterable<? extends GenericRecord> records;

  private Input(Iterable<? extends GenericRecord> records) {
    this.records = records;
  }

  /** Records, which are gone through once. */
  public static Input records(Iterable<? extends GenericRecord> records) {
    return new Input(records);
  }
}
