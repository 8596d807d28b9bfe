package dev.windrow.bridge;

import dev.windrow.connectors.HadoopFileSystems;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/**
 * Gives Hudi one table's files for the length of one update. Hudi and Parquet make their file
 * systems from a configuration, which holds only text, so that carries the key of an open access.
 */
record TableAccess(
    FileSystem files,
    WriteGuard guard,
    TimelineClock clock,
    Configuration guarded,
    int parallelRequests)
    implements AutoCloseable {
  private static final String KEY = "windrow.bridge.access";
  private static final Map<String, TableAccess> OPEN = new ConcurrentHashMap<>();
  private static final AtomicLong NEXT_KEY = new AtomicLong();

  static TableAccess open(
      Storage table, Map<String, String> settings, WriteGuard guard, TimelineClock clock)
      throws IOException {
    URI uri = new Path(table.location()).toUri();
    boolean isLocal = "file".equals(uri.getScheme());
    boolean isCostly = table.supports(Capability.COSTLY_REQUESTS);
    // Only Hadoop's own file systems need its defaults, which Hudi would copy dozens of times.
    Configuration plain = new Configuration(!isLocal && !isCostly);
    settings.forEach(plain::set);
    FileSystem files =
        isLocal
            ? new NonForkingLocalFileSystem(plain)
            : isCostly ? new StorageFileSystem(table, plain) : HadoopFileSystems.get(uri, settings);
    String scheme = files.getUri().getScheme();
    Configuration guarded = new Configuration(plain);
    guarded.setLong(KEY, NEXT_KEY.incrementAndGet());
    guarded.set("fs." + scheme + ".impl", GuardedFileSystem.class.getName());
    guarded.setBoolean("fs." + scheme + ".impl.disable.cache", true);
    // Hudi reads log blocks through inlinefs. A cached instance would keep the first update's key.
    guarded.setBoolean("fs.inlinefs.impl.disable.cache", true);
    // Hudi writes base files and history through its wrapper, which would keep the first guard.
    guarded.setBoolean("fs.hoodie-" + scheme + ".impl.disable.cache", true);
    // The record index opens storage by a path that is relative to the table.
    FileSystem.setDefaultUri(guarded, files.getUri());
    TableAccess access = new TableAccess(files, guard, clock, guarded, table.parallelRequests());
    OPEN.put(guarded.get(KEY), access);
    return access;
  }

  static TableAccess namedIn(Configuration configuration) throws IOException {
    TableAccess access = OPEN.get(configuration.get(KEY, ""));
    if (access == null) {
      throw new IOException("The update that this file system belongs to has ended");
    }
    return access;
  }

  StorageConfiguration<Configuration> configuration() {
    return new HadoopStorageConfiguration(guarded);
  }

  HoodieTableMetaClient metaClient(String location) {
    return HoodieTableMetaClient.builder().setConf(configuration()).setBasePath(location).build();
  }

  @Override
  public void close() {
    OPEN.remove(guarded.get(KEY));
  }
}
