package dev.windrow.connectors;

import dev.windrow.connectors.hadoop.HadoopStorage;
import dev.windrow.connectors.s3.S3Storage;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageException;
import dev.windrow.table.storage.StorageProvider;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.S3AFileSystem;

/** Opens HDFS and S3. Hadoop's settings, not the scheme, decide which of them a URI leads to. */
public final class HadoopStorageProvider implements StorageProvider {
  @Override
  public String scheme() {
    return OTHER_SCHEMES;
  }

  @Override
  public Storage open(String location, Map<String, String> settings) {
    try {
      Path root = new Path(location);
      FileSystem files = HadoopFileSystems.get(root.toUri(), settings);
      return files instanceof S3AFileSystem bucket
          ? new S3Storage(bucket, root)
          : new HadoopStorage(files, root);
    } catch (IOException failure) {
      throw new StorageException("open", location, failure);
    } catch (WindrowException explained) {
      throw explained;
    } catch (RuntimeException unusable) { // A malformed URI, an unknown host, a missing connector.
      throw new WindrowException(
          "Cannot open %s: %s.".formatted(location, unusable.getMessage()), unusable);
    }
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(S3Storage.PARALLEL_REQUESTS);
  }

  @Override
  public Map<String, String> withHadoopDefaults(Map<String, String> given) {
    return HadoopSettings.complete(given);
  }
}
