package dev.windrow.interop;

/** A release of Apache Hudi, with the table version that it writes. */
public enum HudiRelease {
  V0_15_0("0.15.0", 6),
  V1_0_2("1.0.2", 8),
  V1_2_0("1.2.0", 9);

  private final String number;
  private final int tableVersion;

  HudiRelease(String number, int tableVersion) {
    this.number = number;
    this.tableVersion = tableVersion;
  }

  public String number() {
    return number;
  }

  public int tableVersion() {
    return tableVersion;
  }
}
