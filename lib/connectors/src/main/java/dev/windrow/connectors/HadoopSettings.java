package dev.windrow.connectors;

import dev.windrow.table.WindrowException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Layers Hadoop's settings: Windrow's defaults, then the site's files, then the user's keys. */
public final class HadoopSettings {
  private static final Map<String, String> DEFAULTS =
      Map.of(
          // Hadoop's shutdown hook would close the file system before the table lock is released.
          "fs.automatic.close", "false",
          "fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem",
          // The auditor warns of each request that S3A did not make itself.
          "fs.s3a.audit.enabled", "false",
          // Parts wait in memory, and small ones are under way sooner.
          "fs.s3a.multipart.size", "8M",
          // "Expect: 100-continue" would add a round trip to each write.
          "fs.s3a.connection.expect.continue", "false",
          // Hadoop's own limits hold a service at one unreachable bucket for minutes.
          "fs.s3a.attempts.maximum", "2",
          "fs.s3a.retry.limit", "3",
          // Pauses after a 503 double without a cap, so Hadoop's 20 of them would last for days.
          "fs.s3a.retry.throttle.limit", "8");

  private static final String CREDENTIALS_KEY = "fs.s3a.aws.credentials.provider";

  /** S3A's own chain, with web identity and profiles where the AWS SDK's chain has them. */
  private static final String CREDENTIALS =
      String.join(
          ",",
          "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider",
          "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
          "software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider",
          "software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider",
          "software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider",
          "org.apache.hadoop.fs.s3a.auth.IAMInstanceCredentialsProvider");

  private HadoopSettings() {}

  /** The given settings over those of the files in {@code HADOOP_CONF_DIR}. Holds secrets. */
  public static Map<String, String> complete(Map<String, String> given) {
    return complete(given, System.getenv().getOrDefault("HADOOP_CONF_DIR", ""));
  }

  static Map<String, String> complete(Map<String, String> given, String folder) {
    Map<String, String> all = new HashMap<>(DEFAULTS);
    if (!folder.isEmpty()) {
      Stream.of("core-site.xml", "hdfs-site.xml")
          .map(name -> Path.of(folder, name))
          .filter(Files::exists)
          .forEach(file -> all.putAll(read(file)));
    }
    all.putAll(given);
    // The other kinds of stream need a library that Windrow does not bring.
    all.put("fs.s3a.input.stream.type", "classic");
    return all;
  }

  /** Complete settings over Hadoop's defaults and a host program's {@code core-site.xml}. */
  static Configuration toConfiguration(Map<String, String> complete) {
    Configuration configuration = new Configuration();
    complete.forEach(configuration::set);
    String[] sources = configuration.getPropertySources(CREDENTIALS_KEY);
    if (sources == null || sources[sources.length - 1].equals("core-default.xml")) {
      configuration.set(CREDENTIALS_KEY, CREDENTIALS);
    }
    return configuration;
  }

  private static Map<String, String> read(Path file) {
    Map<String, String> settings = new HashMap<>();
    try {
      Configuration site = new Configuration(false);
      site.addResource(new org.apache.hadoop.fs.Path(file.toUri()));
      site.forEach(entry -> settings.put(entry.getKey(), entry.getValue()));
      return settings;
    } catch (RuntimeException unreadable) {
      // The parser's message quotes the file, which may hold secrets.
      throw new WindrowException(
          "Cannot read %s, which HADOOP_CONF_DIR names, as Hadoop's XML.".formatted(file));
    }
  }
}
