package dev.windrow.connectors;

import dev.windrow.table.WindrowException;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.UserGroupInformation.AuthenticationMethod;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one file system for each server, user and set of settings. Hadoop's own cache ignores the
 * settings, and is shared with the host program, which may close what is in it.
 */
public final class HadoopFileSystems {
  /** A configuration is equal only to itself, so it stands for its settings. */
  private record Key(
      String scheme,
      @Nullable String authority,
      Configuration configuration,
      UserGroupInformation user) {}

  /** This cache saves parsing the site's files each time that a table is opened. */
  private static final Map<Map<String, String>, Configuration> BY_GIVEN_SETTINGS =
      new ConcurrentHashMap<>();

  private static final Map<Map<String, String>, Configuration> BY_COMPLETE_SETTINGS =
      new ConcurrentHashMap<>();
  private static final Map<Key, FileSystem> OPEN = new ConcurrentHashMap<>();

  private HadoopFileSystems() {}

  /** The file system of a URI with a scheme. It is shared, so the caller must not close it. */
  public static FileSystem get(URI location, Map<String, String> settings) throws IOException {
    Configuration configuration =
        BY_GIVEN_SETTINGS.computeIfAbsent(
            Map.copyOf(settings),
            given ->
                BY_COMPLETE_SETTINGS.computeIfAbsent(
                    HadoopSettings.complete(given), HadoopSettings::toConfiguration));
    URI uri = withDefaultServer(location, configuration);
    setUpSecurity(configuration);
    Key key =
        new Key(
            uri.getScheme(),
            uri.getAuthority(),
            configuration,
            UserGroupInformation.getCurrentUser());
    FileSystem known = OPEN.get(key);
    if (known != null) {
      return known;
    }
    // The file system opens outside the map's lock, so that a hanging server holds up no other.
    FileSystem opened = open(uri, configuration);
    FileSystem first = OPEN.putIfAbsent(key, opened);
    if (first == null) {
      return opened;
    }
    opened.close();
    return first;
  }

  /** As in Hadoop, {@code hdfs:///lake} lies on the server that {@code fs.defaultFS} names. */
  private static URI withDefaultServer(URI uri, Configuration configuration) {
    if (uri.getAuthority() != null) {
      return uri;
    }
    URI standard = FileSystem.getDefaultUri(configuration);
    return uri.getScheme().equals(standard.getScheme()) ? standard : uri;
  }

  /** Hadoop's security is one for the whole JVM, so whoever has set it up first keeps it. */
  private static synchronized void setUpSecurity(Configuration configuration) {
    if (!UserGroupInformation.isInitialized()) {
      UserGroupInformation.setConfiguration(configuration);
    }
  }

  private static FileSystem open(URI uri, Configuration configuration) throws IOException {
    Class<? extends FileSystem> type =
        FileSystem.getFileSystemClass(uri.getScheme(), configuration);
    boolean isS3 = type == S3AFileSystem.class;
    if (!isS3
        && SecurityUtil.getAuthenticationMethod(configuration) == AuthenticationMethod.KERBEROS
        && !UserGroupInformation.isSecurityEnabled()) {
      throw new WindrowException(
          ("Cannot open %s: its settings ask for Kerberos, and this process already uses Hadoop"
                  + " without it. Set hadoop.security.authentication for the whole process.")
              .formatted(uri));
    }
    FileSystem files = ReflectionUtils.newInstance(type, configuration);
    files.initialize(uri, configuration);
    return files;
  }
}
