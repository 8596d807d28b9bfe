package dev.windrow.stores;

import dev.windrow.interop.HudiRelease;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A {@link MetastoreProcess} that all tests of this JVM share. */
final class LocalMetastore {
  private static LocalMetastore shared;

  private final Dialogue process;
  private final String port;

  private LocalMetastore() throws IOException, InterruptedException {
    List<String> options =
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-Djavax.jdo.option.ConnectionURL=jdbc:derby:memory:metastore;create=true",
            "-Dhive.metastore.warehouse.dir=" + Path.of("target", "warehouse").toAbsolutePath(),
            "-Dhive.metastore.schema.verification=false",
            "-Ddatanucleus.schema.autoCreateAll=true");
    process = new Dialogue(HudiRelease.V1_2_0.java(MetastoreProcess.class, options), "metastore");
    port = process.ask("port");
  }

  static synchronized LocalMetastore shared() {
    try {
      if (shared == null) {
        shared = new LocalMetastore();
      }
      return shared;
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException(failure);
    }
  }

  static String newTable() {
    return "t" + UUID.randomUUID().toString().replace("-", "");
  }

  Map<String, String> lockSettings(String table) {
    return Map.of(
        "hoodie.write.lock.provider",
        "org.apache.hudi.hive.transaction.lock.HiveMetastoreBasedLockProvider",
        "hoodie.write.lock.hivemetastore.uris",
        "thrift://127.0.0.1:" + port,
        "hoodie.write.lock.hivemetastore.database",
        "default",
        "hoodie.write.lock.hivemetastore.table",
        table);
  }

  /** Whether Hudi's provider gets the lock at once. */
  boolean hudiTakes(String table) throws IOException {
    return process.askHudi("take", lockSettings(table));
  }

  void hudiReleases(String table) throws IOException {
    process.askHudi("release", lockSettings(table));
  }

  void expireLocks() throws IOException {
    process.ask("expire");
  }
}
