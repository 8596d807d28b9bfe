package dev.windrow.interop;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Places in and beside the project. */
public final class Project {
  private Project() {}

  public static Path root() {
    return Path.of(requireNonNull(System.getProperty("windrow.root"), "windrow.root is not set"));
  }

  /** Tables that other projects wrote. A checkout need not have them. */
  public static Path publicTables() {
    return root().resolve("../shared/data/hudi-tables");
  }

  /** Where a release's class path, settings and log are kept. */
  static Path workFolder(HudiRelease release) throws IOException {
    return Files.createDirectories(
        root().resolve("testing/interop/target/hudi-" + release.number()));
  }
}
