package dev.windrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.windrow.embedded.AllSettings;
import dev.windrow.embedded.HttpSettings;
import dev.windrow.events.Topic;
import dev.windrow.events.lanes.TableRoots;
import dev.windrow.executor.worker.TaskExecutor;
import dev.windrow.services.ManagerSettings;
import dev.windrow.services.TableService;
import dev.windrow.services.lake.LakeSettings;
import dev.windrow.table.settings.SettingCatalog;
import dev.windrow.table.settings.SettingSource;
import dev.windrow.table.settings.Settings;
import dev.windrow.timeline.signing.SigningKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** Renders the chart with the examples of its page, and holds the result against the product. */
@Tag("slow")
class HelmChartTest {
  private static final Path CHART = Path.of("../deploy/helm");
  private static final YAMLMapper YAML = new YAMLMapper();
  private static final String TOKEN = "0123456789abcdef";

  @TempDir Path folder;

  /** Runs helm with every example of the page as a file of values, and then these values. */
  private Invocation helm(String verb, String values) throws Exception {
    List<String> command = new ArrayList<>(List.of(System.getenv().getOrDefault("HELM", "helm")));
    command.addAll(verb.equals("lint") ? List.of(verb, "--strict") : List.of(verb, "windrow"));
    command.add(CHART.toString());
    List<String> files =
        new ArrayList<>(
            Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs/kubernetes.md")))
                .results()
                .map(block -> block.group(1))
                .toList());
    files.add(values);
    for (String text : files) {
      command.add("--values=" + Files.writeString(Files.createTempFile(folder, "", ".yaml"), text));
    }
    Path errors = folder.resolve("errors");
    Process helm;
    try {
      helm = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    } catch (IOException missing) {
      throw new IllegalStateException("Put helm on the PATH, or name it in HELM.", missing);
    }
    String output = new String(helm.getInputStream().readAllBytes(), UTF_8);
    return new Invocation(helm.waitFor(), output, Files.readString(errors));
  }

  /** Returns the rendered objects by kind and name, without the release's part of it. */
  private Map<String, JsonNode> render(String values) throws Exception {
    Invocation rendered = helm("template", values);
    assertThat(rendered.status()).as(rendered.err()).isZero();
    return YAML.readerFor(JsonNode.class).<JsonNode>readValues(rendered.out()).readAll().stream()
        .filter(JsonNode::isObject)
        .collect(
            Collectors.toMap(
                object ->
                    object.path("kind").asText()
                        + " "
                        + object.at("/metadata/name").asText().replace("windrow-", ""),
                object -> object));
  }

  private static JsonNode containerOf(JsonNode deployment) {
    return deployment.at("/spec/template/spec/containers/0");
  }

  /** Parses a pod's command line, and gives the settings that it would start with. */
  private Settings settingsOf(JsonNode deployment, Map<String, JsonNode> objects)
      throws IOException {
    JsonNode container = containerOf(deployment);
    CommandLine.ParseResult command =
        new CommandLine(Windrow.class)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .parseArgs(
                container.path("args").valueStream().map(JsonNode::asText).toArray(String[]::new))
            .subcommand();
    Map<String, String> environment = new HashMap<>();
    container
        .path("env")
        .forEach(
            variable ->
                environment.put(
                    variable.path("name").asText(), variable.path("value").asText(TOKEN)));
    SettingCatalog catalog = AllSettings.CATALOG;
    Map<String, String> known = catalog.fromEnvironment(environment);
    assertThat(known).hasSameSizeAs(environment);

    List<SettingSource> sources = new ArrayList<>(List.of(catalog.source("env", known)));
    for (Path file : command.matchedOptionValue("--config", List.<Path>of())) {
      assertThat(container.findValuesAsText("mountPath"))
          .contains(String.valueOf(file.getParent()));
      if (!file.endsWith("kafka/kafka.properties")) {
        String text =
            objects
                .get("ConfigMap settings")
                .get("data")
                .get(file.getFileName().toString())
                .asText();
        sources.add(catalog.source(Files.writeString(folder.resolve(file.getFileName()), text)));
      }
    }
    sources.add(
        catalog.source("--set", command.matchedOptionValue("--set", Map.<String, String>of())));
    return Settings.from(sources);
  }

  @Test
  void chartPassesLint() throws Exception {
    Invocation lint = helm("lint", "");
    assertThat(lint.status()).as(lint.out() + lint.err()).isZero();
  }

  @Test
  void everyPodHasARealCommandLineKnownSettingsProbesAndOnlyItsOwnSecrets() throws Exception {
    Map<String, JsonNode> objects = render("kafka: {topicPrefix: lake-}");
    List<String> workloads =
        List.of("timeline-service", "planner", "executor", "committer", "ingest-trips");
    assertThat(objects.keySet())
        .filteredOn(name -> name.startsWith("Deployment"))
        .hasSameSizeAs(workloads);
    for (String workload : workloads) {
      JsonNode deployment = objects.get("Deployment " + workload);
      JsonNode container = containerOf(deployment);
      Settings settings = settingsOf(deployment, objects);
      boolean watches = workload.equals("timeline-service");

      assertThat(workload).startsWith(container.at("/args/0").asText());
      assertThat(settings.get(LakeSettings.ROOTS)).containsExactly("s3a://lake/warehouse");
      assertThat(TableRoots.of(settings, List.of()).rootOf("s3a://lake/warehouse/trips"))
          .isPresent();
      assertThat(settings.get(TableService.SETTING)).contains(TableService.ARCHIVE);
      assertThat(settings.get(HttpSettings.PORT))
          .contains(container.at("/ports/0/containerPort").asInt());
      assertThat(container.findValuesAsText("path"))
          .containsExactly("/health", "/health", watches ? "/health" : "/ready");
      assertThat(container.at("/resources/limits/memory").asText()).endsWith("Gi");
      assertThat(deployment.at("/spec/template/spec/securityContext/runAsNonRoot").asBoolean())
          .isTrue();
      assertThat(Files.readString(Path.of("../Dockerfile")))
          .contains("USER " + deployment.findValue("runAsUser") + "\n");
      assertThat(settings.get(HttpSettings.TOKEN).isPresent()).isEqualTo(watches);
      assertThat(deployment.findValuesAsText("secretName").contains("windrow-signing"))
          .isEqualTo(watches);
    }

    JsonNode watcher = objects.get("Deployment timeline-service");
    Settings settings = settingsOf(watcher, objects);
    assertThat(watcher.at("/spec/replicas").asInt()).isEqualTo(2);
    assertThat(settings.get(SigningKeys.FILES))
        .containsExactly("/etc/windrow/signing/2027.key", "/etc/windrow/signing/2026.key");
    assertThat(watcher.findValuesAsText("mountPath")).contains("/etc/windrow/signing");
    assertThat(settings.get(ManagerSettings.PORT))
        .contains(containerOf(watcher).at("/ports/1/containerPort").asInt());
    for (String service : List.of("Service console", "Service manager")) {
      assertThat(objects.get(service).at("/spec/selector"))
          .isEqualTo(watcher.at("/spec/template/metadata/labels"));
    }

    JsonNode scaler = objects.get("ScaledObject executor");
    JsonNode executor = objects.get("Deployment executor");
    assertThat(scaler.at("/spec/scaleTargetRef/name")).isEqualTo(executor.at("/metadata/name"));
    assertThat(executor.path("spec").has("replicas")).isFalse();
    assertThat(settingsOf(executor, objects).given("windrow.topic.prefix")).contains("lake-");
    assertThat(scaler.findValue("topic").asText()).isEqualTo(Topic.TASKS.nameUnder("lake-"));
    assertThat(scaler.findValue("consumerGroup").asText()).isEqualTo("lake-" + TaskExecutor.NAME);
  }

  @Test
  void optionalPartsLeaveNothingBehindWhenOff() throws Exception {
    Map<String, JsonNode> objects =
        render(
            "{manager: {enabled: false}, autoscaling: {enabled: false}, ingest: null, secrets:"
                + " {kafka: '', signing: ''}}");

    assertThat(objects.keySet())
        .filteredOn(name -> !name.startsWith("Deployment"))
        .containsExactlyInAnyOrder(
            "ConfigMap settings", "Service console", "ServiceAccount services");
    JsonNode watcher = objects.get("Deployment timeline-service");
    assertThat(settingsOf(watcher, objects).get(ManagerSettings.PORT)).isEmpty();
    assertThat(watcher.findValues("secretName")).isEmpty();
    assertThat(containerOf(watcher).at("/readinessProbe/httpGet/path").asText())
        .isEqualTo("/ready");
  }

  @Test
  void changedSettingArrivesAsWrittenAndReplacesPodsOnlyIfItIsReadAtTheStart() throws Exception {
    String file =
        "settingsFiles: {writer.properties: \"hoodie.clean.commits.retained=%d\\r\\n\"}\n";
    JsonNode before = render(file.formatted(5)).get("Deployment planner");
    Map<String, JsonNode> changed =
        render(
            file.formatted(7)
                + """
                observe: true
                settings:
                  windrow.rewrite.memory: 1073741824
                  'odd key:=': "a\\\\b\\nc=ü"
                """);
    Settings settings = settingsOf(before, changed);

    assertThat(changed.get("Deployment planner")).isEqualTo(before);
    assertThat(settings.get(LakeSettings.OBSERVE)).isTrue();
    assertThat(settings.given("hoodie.clean.commits.retained")).contains("7");
    assertThat(settings.given("windrow.rewrite.memory")).contains("1073741824");
    assertThat(settings.given("odd key:=")).contains("a\\b\nc=ü");
    assertThat(
            render(file.formatted(5) + "settings: {windrow.kafka.client.rack: a}")
                .get("Deployment planner"))
        .isNotEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lakes: []                                   | Set lakes
          lakes: [warehouse]                          | lakes
          secrets: {apiToken: ""}                     | Set secrets.apiToken
          executor: {replica: 3}                      | replica
          autoscaling: {maxReplicas: 13}              | kafka.partitions
          settings: {windrow.topic.prefix: a}         | kafka.topicPrefix
          ingest: {orders: {topic: orders}}           | table
          """)
  void wrongValuesAreRefusedByName(String values, String words) throws Exception {
    Invocation refused = helm("template", values);

    assertThat(refused.status()).isNotZero();
    assertThat(refused.err()).contains(words);
  }
}
