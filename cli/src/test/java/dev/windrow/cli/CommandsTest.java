package dev.windrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.TableProperties;
import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
  private static final String STRATEGY = "hoodie.clustering.plan.strategy.";

  @TempDir Path folder;
  private Path root;
  private TestTable table;

  @BeforeEach
  void makeTable() {
    root = folder.resolve("my trips");
    table = new TestTable(root, TableVersion.SIX).commits(4, "a");
    table.commit("lone\u001b[2J");
  }

  private void addProperty(String line) throws IOException {
    Files.writeString(root.resolve(TableProperties.PATH), line + "\n", StandardOpenOption.APPEND);
  }

  @Test
  void clusterShowsBeforeAndAfterAndTheReportsFollow() {
    Invocation outcome = Invocation.of("cluster", root);

    assertThat(outcome.status()).isZero();
    assertThat(outcome.out())
        .contains("4 files became 1, with 40 rows")
        .containsPattern("before +5 .*\nafter +2 ");
    assertThat(outcome.err()).contains("1 of 1: 40 rows");
    assertThat(Invocation.of("files", root, "--json").json().at("/summary/files").asInt())
        .isEqualTo(2);
    assertThat(
            Invocation.of("timeline", root, "--json").json().at("/instants/5/operation").asText())
        .isEqualTo("CLUSTER");
    assertThat(Invocation.of("timeline", root).out()).contains("replaces 4 files");
    assertThat(Invocation.of("cluster", root).out()).startsWith("Nothing to cluster");
  }

  @Test
  void cancelEndsAPlanOnceAndRefusesACommit() {
    InstantTime commit = table.timeline().instants().get(0).time();
    InstantTime plan = table.scheduleAsHudi(table.slices().subList(0, 4));

    assertThat(Invocation.of("cancel", root, plan, "--dry-run").out())
        .startsWith("Would cancel clustering " + plan);
    assertThat(Invocation.of("cancel", root, commit, "--dry-run").status()).isEqualTo(1);
    assertThat(Invocation.of("cancel", root, plan).out())
        .startsWith("Cancelled clustering " + plan);
    Invocation again = Invocation.of("cancel", root, plan, "--json");

    assertThat(again.status()).isZero();
    assertThat(again.json().at("/cancelled").asText()).isEqualTo("false");
    assertThat(table.timeline().pendingWrites()).isEmpty();
    assertThat(Invocation.of("cancel", root, commit).status()).isEqualTo(1);
    assertThat(Invocation.of("cancel", root, "yesterday").status()).isEqualTo(2);
  }

  @Test
  void dryRunExplainsAndChangesNothing() {
    List<String> files = table.files();

    Invocation outcome = Invocation.of("cluster", root, "--dry-run");

    assertThat(outcome.out())
        .contains(
            "Would rewrite 4 files into 1", "city=lone\\u001b[2J  1 file: nothing to merge with");
    assertThat(
            Invocation.of("cluster", root, "--dry-run", "--json")
                .json()
                .at("/groups/0/inputFiles")
                .asInt())
        .isEqualTo(4);
    assertThat(table.files()).isEqualTo(files);
  }

  @Test
  void flagsWinOverAssignmentsWhichWinOverFiles() throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("writer.properties"),
            "hoodie.upsert.shuffle.parallelism=2\n"
                + STRATEGY
                + "partition.selected=city=a\n"
                + STRATEGY
                + "sort.columns=nope\n");

    assertThat(groups("--config", config, "--set", STRATEGY + "sort.columns=id")).isOne();
    assertThat(
            groups(
                "--config", config, "--set", STRATEGY + "partition.selected=", "--sort-by", "id"))
        .isEqualTo(2);
  }

  private int groups(Object... options) {
    Object[] command =
        Stream.concat(Stream.of("cluster", root, "--dry-run", "--json"), Stream.of(options))
            .toArray();
    return Invocation.of(command).json().path("groups").size();
  }

  @Test
  void doctorGivesTheWritersSettingsOrTheObstacle() throws IOException {
    Invocation healthy = Invocation.of("doctor", root);
    addProperty("hoodie.table.base.file.format=ORC");
    Invocation refused = Invocation.of("doctor", root);

    assertThat(healthy.status()).isZero();
    assertThat(healthy.out())
        .contains("can serve", "due: 5 commits", "hoodie.write.concurrency.mode=optimistic");
    assertThat(refused.status()).isOne();
    assertThat(refused.out()).contains("cannot serve", "ORC base files");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "hoodie.table.version=7|hoodie.x=1|1|table version 7",
        "hoodie.table.base.file.format=LANCE|hoodie.x=1|1|LANCE",
        "hoodie.table.metadata.partitions=files,expr_index_a|hoodie.x=1|1|expression index",
        "a=b|" + STRATEGY + "sort.columns=scroe|1|scroe",
        "a=b|" + STRATEGY + "small.file.limit=2GiB|2|above the target size",
        "a=b|windrow.service=cluster|2|Did you mean windrow.services?",
        "a=b|windrow.services=cluster,vacuum|2|must be one of",
        "a=b|windrow.clustering.execution.strategy=spark|2|no execution strategy 'spark'"
      })
  void refusalIsOneMessageAndLeavesTheTableAsItWas(
      String property, String setting, int status, String cause) throws IOException {
    addProperty(property);
    List<String> files = table.files();

    Invocation.of("cluster", root, "--set", setting).assertOneMessage(status, cause);
    Invocation.of("run", "--table", root, "--until-idle", "--set", setting)
        .assertOneMessage(status, cause);

    assertThat(table.files()).isEqualTo(files);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cluster", "timeline", "files", "doctor"})
  void pathThatIsNoTableIsOneMessage(String command) {
    Invocation.of(command, folder).assertOneMessage(1, "is not a Hudi table");
    Invocation.of(command, folder.resolve("missing"))
        .assertOneMessage(1, "missing is not a Hudi table");
    Invocation.of(command, root.resolve(TableProperties.PATH))
        .assertOneMessage(1, "is not a Hudi table");
    Invocation.of(command, "nosuch://place/t").assertOneMessage(1, "nosuch://place/t");
  }

  @Test
  void truncatedParquetFileIsNamedBeforeAnythingIsWritten() throws IOException {
    Path input = root.resolve(table.slices().get(0).asInput().basePath());
    Files.write(input, Arrays.copyOf(Files.readAllBytes(input), 500));
    List<String> files = table.files();

    Invocation.of("cluster", root).assertOneMessage(1, input.toString());

    assertThat(table.files()).isEqualTo(files);
  }

  @Test
  void unreachableBrokerIsOneMessage() throws IOException {
    String address;
    try (ServerSocket closed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + closed.getLocalPort();
    }
    List<String> files = table.files();

    Invocation.of("run", "--table", root, "--kafka", address, "--set", "windrow.broker.wait=1s")
        .assertOneMessage(1, address, "did not answer");
    Invocation.of("planner", "--kafka", "no-port").assertOneMessage(2, "no-port");

    assertThat(table.files()).isEqualTo(files);
  }

  @Test
  void wrongUsageHasStatusTwoAndHelpHasZero() {
    assertThat(Invocation.of().status()).isEqualTo(2);
    assertThat(Invocation.of("cluster").status()).isEqualTo(2);
    assertThat(Invocation.of("clustr", root).err()).contains("Did you mean", "cluster");
    assertThat(Invocation.of("cluster", "--help"))
        .matches(help -> help.status() == 0 && help.out().contains("--sort-by"));
  }
}
