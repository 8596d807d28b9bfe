package dev.windrow.interop;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The command that starts a class beside Spark and one release of Hudi, on loopback only. */
final class SparkCommand {
  private static final List<String> OPENED_PACKAGES =
      List.of(
          "java.io",
          "java.lang",
          "java.lang.invoke",
          "java.lang.reflect",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "sun.nio.ch",
          "sun.nio.cs",
          "sun.security.action",
          "sun.util.calendar");
  private static final List<String> PROPERTIES =
      List.of(
          "file.encoding=UTF-8",
          "jol.skipDynamicAttach=true",
          "jol.skipHotspotSAAttach=true",
          "spark.app.name=windrow-interop",
          "spark.driver.bindAddress=127.0.0.1",
          "spark.driver.host=127.0.0.1",
          "spark.kryo.registrator=org.apache.spark.HoodieSparkKryoRegistrar",
          "spark.master=local[*]",
          "spark.serializer=org.apache.spark.serializer.KryoSerializer",
          "spark.sql.catalog.spark_catalog=org.apache.spark.sql.hudi.catalog.HoodieCatalog",
          "spark.sql.extensions=org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
          "spark.sql.session.timeZone=UTC",
          "spark.sql.shuffle.partitions=2",
          "spark.ui.enabled=false");
  private static final String LOGGING =
      """
      appender.console.type=Console
      appender.console.name=console
      appender.console.target=SYSTEM_ERR
      rootLogger.level=error
      rootLogger.appenderRef.console.ref=console
      """;

  private SparkCommand() {}

  static ProcessBuilder of(
      HudiRelease release, Class<?> main, List<String> jvmOptions, List<String> moreJars)
      throws IOException, InterruptedException {
    Path folder = Project.workFolder(release);
    // Hudi's timeline server would listen on every interface.
    Files.writeString(folder.resolve("hudi-defaults.conf"), "hoodie.embed.timeline.server=false\n");
    Path logging = Files.writeString(folder.resolve("log4j2.properties"), LOGGING);

    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    OPENED_PACKAGES.forEach(name -> words.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    PROPERTIES.forEach(property -> words.add("-D" + property));
    words.add("-Dlog4j2.configurationFile=" + logging);
    words.addAll(jvmOptions);
    words.add("-cp");
    List<String> places =
        new ArrayList<>(
            List.of(placeOf(main).toString(), classPath(release, folder.resolve("classpath"))));
    places.addAll(moreJars);
    words.add(String.join(File.pathSeparator, places));
    words.add(main.getName());

    ProcessBuilder command = new ProcessBuilder(words).directory(folder.toFile());
    command.environment().put("HUDI_CONF_DIR", folder.toString());
    command.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return command;
  }

  /** Has Maven resolve the jars, unless it did so after the list of them last changed. */
  private static String classPath(HudiRelease release, Path saved)
      throws IOException, InterruptedException {
    Path pom = Project.root().resolve("testing/interop/spark/pom.xml");
    if (saved.toFile().lastModified() < pom.toFile().lastModified()) {
      String home = System.getProperty("maven.home");
      ProcessBuilder maven =
          new ProcessBuilder(
              home == null ? "mvn" : Path.of(home, "bin", "mvn").toString(),
              "--batch-mode",
              "--file=" + pom,
              "-Dhudi.version=" + release.number(),
              "-Dmdep.outputFile=" + saved,
              "-Dmdep.regenerateFile=true",
              "dependency:build-classpath");
      Optional.ofNullable(System.getProperty("maven.repo.local"))
          .ifPresent(repository -> maven.command().add("-Dmaven.repo.local=" + repository));
      CommandResult.of(maven, () -> false).orThrow();
    }
    return Files.readString(saved).strip();
  }

  private static Path placeOf(Class<?> type) throws IOException {
    try {
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException failure) {
      throw new IOException(failure);
    }
  }
}
