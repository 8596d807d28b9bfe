package dev.windrow.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The other tools that need no Spark, each once and cold. Neither has Z-order or Hilbert. */
final class Peers {
  private static final List<Work> WORKS = List.of(Work.MERGE, Work.SORT);

  static final List<String> JAVA_CLIENT_OPTIONS =
      List.of(
          "-Xmx8g",
          "-Djol.skipDynamicAttach=true",
          "-Djol.skipHotspotSAAttach=true",
          "-Dorg.apache.avro.SERIALIZABLE_PACKAGES=org.apache.hudi.avro.model");

  private Peers() {}

  static void duckDb(Workshop shop) throws Exception {
    for (Work work : WORKS) {
      try (Trial trial = shop.trial(Recipe.TRIPS)) {
        Path target = Files.createDirectory(trial.table().resolve(".duckdb"));
        Usage usage =
            Commands.time(
                Commands.java(
                    List.of(),
                    OnDuckDb.class,
                    work.name(),
                    trial.table().toString(),
                    target.toString()),
                shop.scratch("duckdb.log"));
        shop.report()
            .times(
                work,
                "DuckDB, no commit",
                usage,
                Optional.empty(),
                trial.verify(work, Folders.list(target)));
      }
    }
  }

  static void javaClient(Workshop shop) throws Exception {
    for (Work work : WORKS) {
      try (Trial trial = shop.trial(Recipe.TRIPS)) {
        Usage usage =
            Commands.time(
                Commands.java(
                    JAVA_CLIENT_OPTIONS, OnJavaClient.class, work.name(), trial.table().toString()),
                shop.scratch("java-client.log"));
        shop.report()
            .times(work, "Hudi's Java client", usage, Optional.empty(), trial.verify(work));
      }
    }
  }
}
