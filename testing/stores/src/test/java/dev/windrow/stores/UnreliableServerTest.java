package dev.windrow.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.TableClient;
import dev.windrow.embedded.InlineServices;
import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.events.PlanMessage;
import dev.windrow.interop.S3Proxy;
import dev.windrow.interop.S3Proxy.Kind;
import dev.windrow.interop.S3Proxy.Request;
import dev.windrow.interop.SeaweedFs;
import dev.windrow.services.archival.Archiver;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.maintenance.MetadataTableMaintenance;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.TimelineInstant;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Whole commands on S3, through a proxy that loses replies or asks for another try. Each must
 * succeed, and leave the same files and rows as a run that met no fault.
 */
class UnreliableServerTest {
  private static final S3Proxy PROXY = new S3Proxy();
  private static final Map<SampleTable.Variant, SampleTable> SAMPLES = new HashMap<>();

  /** Much of a run is spent waiting, for the server or before a retry. */
  private static final int PARALLEL_RUNS = 12;

  @TempDir static Path folder;

  enum Command {
    UPSERT,
    CLUSTER,
    COMPACT,
    CLEAN,
    ARCHIVE;

    void run(Tables tables, String location) {
      switch (this) {
        case UPSERT ->
            clientOf(tables, location).write(Operation.UPSERT, SampleTable.rows(5, 1, 4));
        case CLUSTER ->
            assertCompleted(new TableServiceRunner(tables.open(location)).run(new Clustering()));
        case COMPACT ->
            assertCompleted(new TableServiceRunner(tables.open(location)).run(new Compaction()));
        case CLEAN ->
            assertThat(new TableServiceRunner(tables.open(location)).clean().deleted())
                .isNotEmpty();
        case ARCHIVE -> {
          Table table = tables.open(location);
          MetadataTableMaintenance.run(table, Duration.ofSeconds(20));
          assertThat(new Archiver(table).run(Duration.ofSeconds(20)).instants()).isNotEmpty();
        }
      }
    }

    Map<Long, Long> rowsAfter() {
      Map<Long, Long> rows = new HashMap<>(SampleTable.ROWS);
      if (this == UPSERT) {
        rows.putAll(Map.of(1L, 5L, 4L, 5L));
      }
      return rows;
    }
  }

  @AfterAll
  static void stopProxy() throws IOException {
    PROXY.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"UPSERT", "CLUSTER", "COMPACT", "CLEAN"})
  void replyToEachWriteIsLostInTurn(Command command) throws Exception {
    loseEachReplyInTurn(sample(command, 9, false), command);
  }

  @Tag("thorough")
  @Test
  void replyToEachWriteOfAnArchivalIsLostInTurn() throws Exception {
    loseEachReplyInTurn(sample(Command.ARCHIVE, 9, false), Command.ARCHIVE);
  }

  @Tag("thorough")
  @Timeout(1800)
  @ParameterizedTest
  @EnumSource
  void withAMetadataTableReplyToEachWriteIsLostInTurn(Command command) throws Exception {
    loseEachReplyInTurn(sample(command, 9, true), command);
  }

  @ParameterizedTest
  @EnumSource
  void withAMetadataTableRepliesToAllWritesAreLostInOneRun(Command command) throws Exception {
    List<Runnable> runs = new ArrayList<>();
    for (int version : List.of(6, 9)) {
      SampleTable sample = sample(command, version, true);
      runs.add(
          () -> {
            List<String> expected = undisturbed(sample, command, new Faults());
            Faults faults = new Faults();
            assertThat(run(PROXY, sample, command, faults, faults.loseEachFirstReply()))
                .isEqualTo(expected);
            assertThat(faults.hit()).map(Request::kind).contains(Kind.COMPLETE);
          });
    }
    inParallel(runs, runs.size());
  }

  /** Each run has a client of its own, since the SDK slows a client down after a 503. */
  @Test
  void conditionalWritesGet409AndAnyRequest503() throws Exception {
    List<Runnable> runs = new ArrayList<>();
    for (boolean hasMetadataTable : List.of(false, true)) {
      for (Command command : Command.values()) {
        SampleTable sample = sample(command, 9, hasMetadataTable);
        long seed = runs.size();
        runs.add(() -> runOnBusyServer(sample, command, seed));
      }
    }
    inParallel(runs, runs.size());
  }

  private static void runOnBusyServer(SampleTable sample, Command command, long seed) {
    Faults faults = new Faults();
    try (S3Proxy proxy = new S3Proxy()) {
      assertThat(run(proxy, sample, command, faults, faults.busyServer(seed)))
          .as("%s with seed %d", command, seed)
          .isEqualTo(undisturbed(sample, command, new Faults()));
    } catch (IOException failure) {
      throw new AssertionError(failure);
    }
    assertThat(faults.hit()).isNotEmpty();
  }

  private static void loseEachReplyInTurn(SampleTable sample, Command command) throws Exception {
    Faults writes = new Faults();
    List<String> expected = undisturbed(sample, command, writes);
    assertThat(writes.hit()).anyMatch(Request::isConditionalWrite);

    inParallel(
        IntStream.range(0, writes.hit().size())
            .<Runnable>mapToObj(
                number ->
                    () -> {
                      Faults faults = new Faults();
                      assertThat(run(PROXY, sample, command, faults, faults.loseReply(number)))
                          .as("%s", faults.hit())
                          .isEqualTo(expected);
                      assertThat(faults.hit()).hasSize(1);
                    })
            .toList(),
        PARALLEL_RUNS);
  }

  private static List<String> undisturbed(SampleTable sample, Command command, Faults writes) {
    // The probe runs once for all tables, so its writes are no command's.
    SampleTable.tables(PROXY.hadoopSettings())
        .storageAt()
        .apply(SeaweedFs.shared().newLocation())
        .requireAtomicCreate();
    return run(PROXY, sample, command, writes, writes.noteWrites());
  }

  /** Runs the command on a copy and checks the table. Returns its files, less times and ids. */
  private static List<String> run(
      S3Proxy proxy, SampleTable sample, Command command, Faults faults, S3Proxy.Rule rule) {
    String location = sample.upload();
    try {
      Tables tables = SampleTable.tables(proxy.hadoopSettings());
      proxy.during(location, rule, () -> command.run(tables, location));
      assertAtRest(location, command.rowsAfter());
    } catch (RuntimeException | AssertionError failure) {
      throw new AssertionError(command + " failed after " + faults.hit(), failure);
    }
    return filesOf(location);
  }

  private static void assertAtRest(String location, Map<Long, Long> expected) {
    Tables tables = SampleTable.tables(SeaweedFs.shared().hadoopSettings());
    Table table = tables.open(location);
    List<Map.Entry<Long, Long>> rows = new ArrayList<>();
    clientOf(tables, location)
        .read(Query.snapshot())
        .forEach(row -> rows.add(Map.entry((Long) row.get("id"), (Long) row.get("value"))));
    assertThat(rows).containsExactlyInAnyOrderElementsOf(expected.entrySet());
    assertThat(table.readTimeline().instants()).allMatch(TimelineInstant::isCompleted);
    assertThat(table.storage().read(".hoodie/.locks/table_lock.json").orElseThrow())
        .asString(UTF_8)
        .contains("\"expired\":true");
    if (table.properties().hasMetadataTable()) {
      assertThat(SampleTable.listedByHudi(location))
          .containsExactlyInAnyOrderElementsOf(
              table.storage().list("").stream()
                  .map(StorageEntry::name)
                  .filter(name -> !name.startsWith(".hoodie"))
                  .toList());
    }
  }

  private static List<String> filesOf(String location) {
    String prefix = URI.create(location).getPath().substring(1) + "/";
    return SeaweedFs.shared()
        .client()
        .listObjectsV2Paginator(list -> list.bucket(SeaweedFs.BUCKET).prefix(prefix))
        .contents()
        .stream()
        .map(object -> object.key().substring(prefix.length()))
        .filter(key -> !key.isEmpty() && !key.endsWith("/"))
        .map(key -> key.replaceAll("[0-9a-f]{8}-[0-9a-f-]{27}", "ID").replaceAll("\\d+", "N"))
        .sorted()
        .toList();
  }

  private static TableClient clientOf(Tables tables, String location) {
    return new TableClient(tables, location, new InlineServices());
  }

  private static void assertCompleted(TableServiceRunner.Report report) {
    assertThat(report.endings())
        .map(PlanMessage.PlanEnded::ending)
        .containsExactly(PlanMessage.Ending.COMPLETED);
  }

  private static SampleTable sample(Command command, int version, boolean hasMetadataTable)
      throws Exception {
    SampleTable.Variant variant =
        new SampleTable.Variant(version, hasMetadataTable, command == Command.ARCHIVE);
    if (!SAMPLES.containsKey(variant)) {
      SAMPLES.put(variant, SampleTable.create(folder.resolve("t" + SAMPLES.size()), variant));
    }
    return SAMPLES.get(variant);
  }

  private static void inParallel(List<Runnable> runs, int atOnce) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(atOnce);
    try {
      List<Callable<Object>> work = runs.stream().map(Executors::callable).toList();
      for (Future<Object> run : work.stream().map(threads::submit).toList()) {
        run.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }
}
