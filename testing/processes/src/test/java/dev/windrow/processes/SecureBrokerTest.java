package dev.windrow.processes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.events.ResultMessage;
import dev.windrow.events.Topic;
import dev.windrow.events.kafka.KafkaCluster;
import dev.windrow.server.EmbeddedBroker;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A broker whose only listener for clients demands SASL over TLS. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SecureBrokerTest {
  private static final String MODULE =
      "org.apache.kafka.common.security.plain.PlainLoginModule required";
  private static final String JAAS = "windrow.kafka.sasl.jaas.config";

  /** Every password, right or wrong, has this in it. */
  private static final String SECRET = "sesame";

  private static final String PASSWORD = "login-" + SECRET;
  private static final String STORE_PASSWORD = "store-" + SECRET;

  private Path certificate;
  private EmbeddedBroker broker;

  @BeforeAll
  void startBroker(@TempDir Path folder) throws Exception {
    certificate = folder.resolve("broker.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=broker",
                "-ext",
                "SAN=ip:127.0.0.1",
                "-keystore",
                certificate.toString(),
                "-storepass",
                STORE_PASSWORD)
            .start();
    assertThat(keytool.waitFor()).isZero();
    broker =
        EmbeddedBroker.start(
            Optional.empty(),
            0,
            config -> {
              config.replaceAll((key, value) -> value.replace("PLAINTEXT://", "SASL_SSL://"));
              config.put(
                  "listener.security.protocol.map", "SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT");
              config.put("inter.broker.listener.name", "SASL_SSL");
              config.put("sasl.enabled.mechanisms", "PLAIN");
              config.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
              config.put(
                  "listener.name.sasl_ssl.plain.sasl.jaas.config",
                  login(PASSWORD).replace(";", " user_windrow=\"" + PASSWORD + "\";"));
              for (String store : List.of("ssl.keystore.", "ssl.truststore.")) {
                config.put(store + "location", certificate.toString());
                config.put(store + "password", STORE_PASSWORD);
              }
            });
  }

  @AfterAll
  void stopBroker() {
    broker.close();
  }

  private static String login(String password) {
    return MODULE + " username=\"windrow\" password=\"" + password + "\";";
  }

  private Deployment deployment(Path folder, String name) throws IOException {
    return new Deployment(folder, name)
        .unset("windrow.kafka.session.timeout.ms")
        .set("windrow.kafka.security.protocol", "SASL_SSL")
        .set("windrow.kafka.sasl.mechanism", "PLAIN")
        .set(JAAS, login(PASSWORD))
        .set("windrow.kafka.ssl.truststore.location", certificate.toString())
        .set("windrow.kafka.ssl.truststore.password", STORE_PASSWORD);
  }

  @Test
  void tableIsServedWithTheUsersClientSettingsAndNoSecretInLogsOrEvents(@TempDir Path folder)
      throws Exception {
    try (Deployment deployment =
            deployment(folder, "secure")
                .set("windrow.kafka.group.protocol", "consumer")
                .set("windrow.kafka.request.timeout.ms", "90000")
                .set("windrow.kafka.producer.compression.type", "gzip");
        Topics topics = new Topics(broker.address(), deployment)) {
      Sample sample = deployment.sample("t").makeDue();
      // An error that quotes a secret, as a library's might.
      Sample failing = deployment.sample("failing");
      failing.table().commit(PASSWORD);
      failing.table().commit(PASSWORD);
      for (String file : failing.table().files()) {
        if (file.contains(PASSWORD) && file.endsWith(".parquet")) {
          byte[] bytes = Files.readAllBytes(failing.root().resolve(file));
          Arrays.fill(bytes, 4, 600, (byte) 0x7f);
          Files.write(failing.root().resolve(file), bytes);
        }
      }

      String log =
          deployment
              .start(
                  "run",
                  "--until-idle",
                  "--verbose",
                  "--kafka",
                  broker.address(),
                  "--table",
                  sample.root(),
                  failing.root())
              .assertExitsWith(1);

      sample.awaitClustered();
      topics.awaitPublished(sample);
      assertThat(log).contains("DEBUG", "city=[hidden]").doesNotContain(SECRET);
      assertThat(topics.read(Topic.RESULTS, ResultMessage.GroupFailed.class))
          .anyMatch(failed -> failed.reason().contains("city=[hidden]"));
      assertThat(topics.values(Topic.TIMELINE))
          .noneMatch(value -> new String(value, ISO_8859_1).contains(STORE_PASSWORD));
      for (Topic topic : EnumSet.complementOf(EnumSet.of(Topic.TIMELINE))) {
        assertThat(topics.values(topic))
            .noneMatch(value -> new String(value, ISO_8859_1).contains(SECRET));
      }
    }
  }

  @Test
  void topicIsIngestedWithTheSameSettingsAndSigtermCommitsWhatWasRead(@TempDir Path folder)
      throws Exception {
    try (Deployment deployment =
            deployment(folder, "secure-ingest")
                .set("windrow.kafka.group.protocol", "consumer")
                .set("windrow.topic.partitions", "1");
        Topics topics = new Topics(broker.address(), deployment)) {
      // Any topic will do as the source.
      String topic = topics.name(Topic.TASKS);
      KafkaCluster.at(broker.address(), deployment.settings()).createMissing(List.of(topic));
      topics.produce(Topic.TASKS, List.of("{\"id\":1}".getBytes(UTF_8), "bad".getBytes(UTF_8)));
      Running ingest =
          deployment.start(
              "ingest",
              "--verbose",
              "--create",
              "--topic",
              topic,
              "--table",
              folder.resolve("t"),
              "--kafka",
              broker.address(),
              "--port",
              0);
      String address =
          ingest.awaitLog("Listening on").log().replaceAll("(?s).*Listening on (\\S+).*", "$1");
      Waiting.untilAsserted(
          () ->
              assertThat(get(address + "/metrics"))
                  .containsPattern("delay_seconds\\{.*} (?!0\\.0\\n)")
                  .containsPattern("windrow_ingest_lag\\{.*} 2.0"));

      Path deploy = Path.of(System.getProperty("windrow.root"), "deploy");
      String queries =
          Files.readString(deploy.resolve("alerts.yml"))
              + Files.readString(deploy.resolve("dashboard.json"));
      assertThat(get(address + "/metrics"))
          .contains(
              Pattern.compile("windrow_ingest_\\w+")
                  .matcher(queries)
                  .results()
                  .map(name -> name.group() + "{")
                  .toList());
      Waiting.untilAsserted(() -> assertThat(get(address + "/ready")).isEqualTo("ready\n"));
      ingest.signal("TERM");

      assertThat(ingest.assertExitsWith(0))
          .contains("Ingested 2 records in 1 commit, and sent 1 of them")
          .doesNotContain(SECRET);
    }
  }

  private static String get(String url) throws IOException {
    try (InputStream body = URI.create(url).toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  Stream<Arguments> mistakes() {
    return Stream.of(
        Arguments.of(
            "password", JAAS, login("wrong-" + SECRET), 1, "Check windrow.kafka.sasl.mechanism"),
        Arguments.of(
            "syntax",
            JAAS,
            MODULE + " password=open " + SECRET + ";",
            2,
            "must name one login module"),
        Arguments.of(
            "store", "windrow.kafka.ssl.truststore.password", "wrong-" + SECRET, 1, "broker.p12"),
        Arguments.of("value", "windrow.kafka.security.protocol", PASSWORD, 2, "security.protocol"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("mistakes")
  void mistakeIsExplainedWithoutTheSecret(
      String name, String key, String value, int status, String words, @TempDir Path folder)
      throws Exception {
    try (Deployment deployment = deployment(folder, "secure-" + name).set(key, value)) {
      Running planner = deployment.start("planner", "--verbose", "--kafka", broker.address());

      assertThat(planner.assertExitsWith(status)).contains(words).doesNotContain(SECRET);
    }
  }

  @Test
  void brokerWithAnUnknownCertificateIsNotTrusted(@TempDir Path folder) throws Exception {
    try (Deployment deployment =
        deployment(folder, "untrusted")
            .unset("windrow.kafka.ssl.truststore.location")
            .unset("windrow.kafka.ssl.truststore.password")) {
      assertThatThrownBy(() -> KafkaCluster.connect(broker.address(), deployment.settings()))
          .hasMessageContaining("Check windrow.kafka.ssl.truststore.location");
    }
  }

  @Test
  void secretsOnAWrongCommandLineAreNotRepeated(@TempDir Path folder) throws Exception {
    try (Deployment deployment = deployment(folder, "usage")) {
      List<String> unquoted = List.of((JAAS + "=" + login("open " + SECRET)).split(" ", -1));
      Running split = deployment.start("planner", "--kafka", broker.address(), "--set", unquoted);
      Running inUri =
          deployment.start(
              "run",
              "--kafka",
              broker.address(),
              "--table",
              "hdfs://user:" + SECRET + "@127.0.0.1:1/t");

      assertThat(split.assertExitsWith(2)).contains("Unmatched").doesNotContain(SECRET);
      assertThat(inUri.assertExitsWith(2)).contains("has a login in it").doesNotContain(SECRET);
    }
  }
}
