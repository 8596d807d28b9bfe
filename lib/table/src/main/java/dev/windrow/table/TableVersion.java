package dev.windrow.table;

import java.util.Arrays;
import java.util.Optional;

/** The table versions that Windrow reads and writes. */
public enum TableVersion {
  SIX(6),
  EIGHT(8),
  NINE(9);

  private final int number;

  TableVersion(int number) {
    this.number = number;
  }

  public static Optional<TableVersion> of(String number) {
    return Arrays.stream(values())
        .filter(version -> Integer.toString(version.number).equals(number))
        .findFirst();
  }

  public int number() {
    return number;
  }

  /**
   * Whether the timeline has layout 2: a folder of its own, completion times in file names, Avro
   * commit metadata and a clustering action.
   */
  public boolean hasSecondLayout() {
    return this != SIX;
  }
}
