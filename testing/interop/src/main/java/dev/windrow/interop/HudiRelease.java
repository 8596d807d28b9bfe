package dev.windrow.interop;

import java.io.IOException;
import java.util.List;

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

  /** The command that runs a class with Spark and this release on its class path. */
  public ProcessBuilder java(Class<?> main, List<String> jvmOptions, String... moreJars)
      throws IOException, InterruptedException {
    return SparkCommand.of(this, main, jvmOptions, List.of(moreJars));
  }
}
