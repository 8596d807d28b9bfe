package dev.windrow.processes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.server.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs what the compose file would run, as local processes of the release archive. */
class ComposeTest {
  /** The compose file has no ingest worker. {@link SecureBrokerTest} checks its meters. */
  private static final Pattern METER = Pattern.compile("\\b(windrow_(?!ingest_)|jvm_)[a-z_]+");

  private final List<Running> started = new ArrayList<>();
  @TempDir Path folder;
  private Path installation;

  @AfterEach
  void endProcesses() {
    for (Running running : started) {
      List<ProcessHandle> children = running.process().descendants().toList();
      running.process().destroyForcibly().onExit().join();
      children.forEach(ProcessHandle::destroyForcibly);
      children.forEach(
          child -> child.onExit().completeOnTimeout(child, 5, TimeUnit.SECONDS).join());
    }
  }

  @Test
  void theServicesBecomeHealthyClusterTheDemoTableAndServeEveryMeterThatIsWatched()
      throws Exception {
    installation = unpackArchive();
    ComposeFile compose = new ComposeFile(folder, installation);
    assertThat(Files.readString(installation.resolve("completion/windrow.bash")))
        .contains("--sort-by", "replay");
    ComposeFile.Container kafka = compose.new Container("kafka");

    try (EmbeddedBroker broker =
        EmbeddedBroker.start(Optional.empty(), 0, config -> configure(config, kafka))) {
      assertThat(start(compose.new Container("setup")).assertExitsWith(0))
          .containsPattern("token: \\p{XDigit}{48}");
      List<ComposeFile.Container> services = new ArrayList<>();
      for (String name :
          List.of("timeline-service", "planner", "executor", "executor", "committer")) {
        services.add(compose.new Container(name));
        start(services.get(services.size() - 1));
      }
      for (ComposeFile.Container service : services) {
        Waiting.until(
            service.command() + " is healthy", () -> output(service.healthCheck()).isPresent());
      }
      start(compose.new Container("writer"));

      Waiting.untilAsserted(
          () ->
              assertThat(meters(services))
                  .containsPattern("windrow_committer_plans_total\\{ending=\"COMPLETED\"} [1-9]"));

      // The meters of health and of lag are kept in the background.
      Waiting.untilAsserted(
          () -> {
            String meters = meters(services);
            assertThat(watchedMeters())
                .isNotEmpty()
                .allSatisfy(name -> assertThat(meters).containsPattern("(?m)^" + name + "[{ ]"));
            assertThat(meters)
                .containsPattern("windrow_planner_commit_to_plan_seconds_count [1-9]");
          });
      assertThat(
              output(
                  List.of(
                      "curl",
                      "--fail",
                      "http://127.0.0.1:%d/api/v1/tables".formatted(services.get(0).port))))
          .as("without the token")
          .isEmpty();
      endProcesses();
    }
  }

  /** As Kafka's image does. The log stays where the embedded broker has formatted one. */
  private static void configure(Map<String, String> config, ComposeFile.Container kafka) {
    config
        .keySet()
        .retainAll(
            Set.of("log.dirs", "controlled.shutdown.enable", "log.cleaner.dedupe.buffer.size"));
    kafka
        .environment()
        .forEach(
            (name, value) ->
                config.putIfAbsent(
                    name.substring("KAFKA_".length()).toLowerCase(Locale.ROOT).replace('_', '.'),
                    value));
  }

  private Path unpackArchive() throws Exception {
    Path target = Files.createDirectory(folder.resolve("opt windrow"));
    Path archive =
        ComposeFile.ROOT.resolve(
            "cli/target/windrow-" + System.getProperty("windrow.version") + ".tar.gz");
    assertThat(archive).as("mvn package makes it").exists();
    assertThat(
            output(
                List.of(
                    "tar",
                    "-xzf",
                    archive.toString(),
                    "--strip-components=1",
                    "-C",
                    target.toString())))
        .isPresent();
    return target;
  }

  private Running start(ComposeFile.Container container) throws IOException {
    Path log =
        Files.createDirectories(Path.of("target/logs/compose"))
            .resolve(started.size() + "-" + container.command().get(1) + ".log");
    ProcessBuilder builder =
        new ProcessBuilder(container.command())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    Map<String, String> environment = builder.environment();
    environment.putAll(container.environment());
    environment.merge("JAVA_OPTS", " -XX:TieredStopAtLevel=1", String::concat);
    environment.put("PATH", installation.resolve("bin") + ":" + System.getenv("PATH"));
    environment.put("DEMO_PAUSE_SECONDS", "0");
    started.add(new Running(builder.start(), log));
    return started.get(started.size() - 1);
  }

  private static String meters(List<ComposeFile.Container> services) throws Exception {
    StringBuilder all = new StringBuilder();
    for (ComposeFile.Container service : services) {
      all.append(
          output(List.of("curl", "--fail", "http://127.0.0.1:%d/metrics".formatted(service.port)))
              .orElseThrow());
    }
    return all.toString();
  }

  private Set<String> watchedMeters() throws IOException {
    String queries =
        Files.readString(installation.resolve("deploy/dashboard.json"))
            + Files.readString(installation.resolve("deploy/alerts.yml"));
    return METER.matcher(queries).results().map(MatchResult::group).collect(toSet());
  }

  /** What a command prints, if it succeeds. */
  private static Optional<String> output(List<String> command) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("no_proxy", "*");
    Process process = builder.start();
    String text = new String(process.getInputStream().readAllBytes(), UTF_8);
    return process.waitFor() == 0 ? Optional.of(text) : Optional.empty();
  }
}
