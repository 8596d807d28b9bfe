package dev.windrow.processes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.server.EmbeddedBroker;
import dev.windrow.table.TableVersion;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the launchers of a checkout and of an installation make of the JVM. */
class LauncherTest {
  private static final Path ROOT = Path.of(System.getProperty("windrow.root"));
  private static final Path CHECKOUT = ROOT.resolve("windrow");
  private static final String QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ";

  /** A login module that none of Windrow's jars has. */
  public static final class OwnLogin extends PlainLoginModule {
    public OwnLogin() {}
  }

  private final List<Running> started = new ArrayList<>();
  private final Map<String, String> environment =
      new HashMap<>(Map.of("WINDROW_NO_BUILD", "1", "JAVA_OPTS", QUICK_JVM + "-Xmx768m"));
  @TempDir Path folder;

  @AfterEach
  void endProcesses() {
    started.forEach(running -> running.process().destroyForcibly().onExit().join());
  }

  /** The JDK that runs the tests, and any of Java 25 that is installed beside it. */
  static Stream<Path> javaHomes() throws IOException {
    Path own = Path.of(System.getProperty("java.home")).toRealPath();
    try (Stream<Path> beside = Files.list(own.getParent())) {
      List<Path> later =
          beside
              .filter(home -> home.getFileName().toString().matches(".*[a-z-]25\\b.*"))
              .filter(home -> Files.isExecutable(home.resolve("bin/java")))
              .limit(1)
              .toList();
      return Stream.concat(Stream.of(own), later.stream()).distinct();
    }
  }

  @ParameterizedTest
  @MethodSource("javaHomes")
  void demoPrintsNoWarningOfTheJvm(Path javaHome) throws Exception {
    environment.put("JAVA_HOME", javaHome.toString());

    assertThat(start(CHECKOUT, "demo").assertExitsWith(0))
        .contains("each once and unchanged")
        .doesNotContainIgnoringCase("warning")
        .doesNotContain("[error]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void loginModuleIsLoadedFromAJarOfTheUsers(boolean isInstalled) throws Exception {
    Path launcher = isInstalled ? install() : CHECKOUT;
    Path jars = Files.createDirectory(folder.resolve("my jars"));
    writeJar(jars.resolve("login.jar"), OwnLogin.class);
    String login = " required username=\"windrow\" password=\"sesame\"";
    try (EmbeddedBroker broker =
        EmbeddedBroker.start(
            Optional.empty(),
            0,
            config -> {
              config.replaceAll((key, value) -> value.replace("PLAINTEXT://", "SASL_PLAINTEXT://"));
              config.put(
                  "listener.security.protocol.map",
                  "SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT");
              config.put("inter.broker.listener.name", "SASL_PLAINTEXT");
              config.put("sasl.enabled.mechanisms", "PLAIN");
              config.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
              config.put(
                  "listener.name.sasl_plaintext.plain.sasl.jaas.config",
                  PlainLoginModule.class.getName() + login + " user_windrow=\"sesame\";");
            })) {
      environment.put("WINDROW_KAFKA_SECURITY_PROTOCOL", "SASL_PLAINTEXT");
      environment.put("WINDROW_KAFKA_SASL_MECHANISM", "PLAIN");
      environment.put("WINDROW_KAFKA_SASL_JAAS_CONFIG", OwnLogin.class.getName() + login + ";");
      String table = new Sample(folder.resolve("t"), TableVersion.NINE, "a").root().toString();
      String[] run = {"run", "--until-idle", "--kafka", broker.address(), "--table", table};

      assertThat(start(launcher, run).assertExitsWith(1)).contains("OwnLogin", "WINDROW_CLASSPATH");
      environment.put("WINDROW_CLASSPATH", jars + "/*");
      assertThat(start(launcher, run).assertExitsWith(0)).contains("3 of 4 commits");
    }
  }

  @Test
  void jarThatDoesNotExistIsNamed() throws Exception {
    environment.put("WINDROW_CLASSPATH", folder + ":" + folder.resolve("typo.jar"));

    Running refused = start(CHECKOUT, "--version");
    assertThatThrownBy(() -> refused.awaitLog("Serving"))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("typo.jar");
    assertThat(refused.assertExitsWith(2)).contains("typo.jar");
  }

  @Test
  void commandThatRunsOutOfMemoryGivesOneMessageWithTheRemedy() throws Exception {
    Sample sample = new Sample(folder.resolve("t"), TableVersion.SIX, "a");
    Path commit =
        sample
            .root()
            .resolve(".hoodie")
            .resolve(sample.table().timeline().instants().get(2).file().name());
    Files.writeString(commit, "{\"unknown\": [" + "{},".repeat(3_000_000) + "{}]}");
    environment.put("JAVA_OPTS", QUICK_JVM + "-Xmx48m");

    assertThat(start(CHECKOUT, "files", sample.root().toString()).assertExitsWith(1).lines())
        .singleElement()
        .asString()
        .contains("windrow: ", "ran out of memory", "JAVA_OPTS=-Xmx1g");
  }

  /** Lays the archive's scripts out around the checkout's jars. */
  private Path install() throws IOException {
    Path home = folder.resolve("installed");
    for (String script : List.of("bin/windrow", "libexec/launch.sh")) {
      Files.createDirectories(home.resolve(script).getParent());
      Files.copy(ROOT.resolve("cli/src/main/distribution").resolve(script), home.resolve(script));
    }
    for (String built : List.of("windrow.jar", "lib")) {
      Files.createSymbolicLink(
          home.resolve("libexec").resolve(built),
          ROOT.resolve("cli/target").resolve(built).toAbsolutePath());
    }
    Files.createFile(home.resolve("libexec/windrow.jsa.tried")); // Spares archiving the classes.
    return home.resolve("bin/windrow");
  }

  private static void writeJar(Path jar, Class<?> type) throws IOException {
    String name = type.getName().replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        InputStream in = type.getClassLoader().getResourceAsStream(name)) {
      out.putNextEntry(new JarEntry(name));
      in.transferTo(out);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "cluster,--verbose,1,1",
    "compact,--verbose,1,1",
    "cluster,--verbose,10001,4",
    "read,--verbose,1,4",
    "read,--where=n>1,1,1"
  })
  void onlyARewriteOrSearchOfASmallTableGoesWithoutTheOptimizingCompiler(
      String command, String flag, int files, int level) throws Exception {
    Path table = Files.createDirectories(folder.resolve("my table/.hoodie")).getParent();
    for (int file = 0; file < files; file++) {
      Files.createFile(table.resolve(file + ".parquet"));
    }
    environment.put("JAVA_OPTS", "-XX:+PrintFlagsFinal");

    assertThat(start(CHECKOUT, command, table.toString(), flag, "--help").assertExitsWith(0))
        .containsPattern("TieredStopAtLevel += " + level);
  }

  private Running start(Path launcher, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("bash", launcher.toString()));
    command.addAll(List.of(arguments));
    Path log = folder.resolve(started.size() + ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().putAll(environment);
    started.add(new Running(builder.start(), log));
    return started.get(started.size() - 1);
  }
}
