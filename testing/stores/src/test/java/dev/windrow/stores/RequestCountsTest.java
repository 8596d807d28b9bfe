package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableSpec;
import dev.windrow.committer.CommitterService;
import dev.windrow.embedded.CommandPlanner;
import dev.windrow.embedded.EmbeddedClient;
import dev.windrow.embedded.InlineServices;
import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.events.Message;
import dev.windrow.events.Service;
import dev.windrow.events.TableMessage;
import dev.windrow.interop.S3Proxy;
import dev.windrow.interop.S3Proxy.Request;
import dev.windrow.interop.SeaweedFs;
import dev.windrow.planner.worker.PlannerService;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.plan.HotGroups;
import dev.windrow.services.plan.Proposal;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.storage.RequestCounts;
import dev.windrow.table.storage.Storages;
import dev.windrow.testkit.TestClock;
import dev.windrow.timeline.TimelineService;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What each kind of work costs in requests, as a proxy sees them. The first table is shaped like
 * the benchmark's: 256 files in four partitions, with a metadata table.
 */
class RequestCountsTest {
  private static final S3Proxy PROXY = new S3Proxy();
  private static final Schema SCHEMA =
      SchemaBuilder.record("row").fields().requiredLong("id").requiredString("city").endRecord();
  private static final Map<String, String> QUICK =
      Map.of(
          "hoodie.table.name", "sample",
          "hoodie.table.services.enabled", "false",
          "hoodie.index.bloom.num_entries", "100",
          "hoodie.time.generator.max_expected_clock_skew_ms", "0");

  private final TestClock clock = new TestClock();

  @TempDir Path folder;

  /** The probe costs each process nine requests more, once for each bucket. */
  @BeforeAll
  static void probe() {
    Storages.at(SeaweedFs.shared().newLocation(), PROXY.hadoopSettings()).requireAtomicCreate();
  }

  @AfterAll
  static void stopProxy() throws IOException {
    PROXY.close();
  }

  @Test
  void mergeReadsEachFileOnceAndCopiesNothingAndItsCleanDeletesInBulk() throws Exception {
    create(4, 64);
    SampleTable.addMetadataTable("file:" + folder, 9);
    String location = new SampleTable(folder).upload();
    Tables tables =
        tables(
            Map.of(
                "hoodie.clean.policy",
                "KEEP_LATEST_FILE_VERSIONS",
                "hoodie.clean.fileversions.retained",
                "1"));

    List<Request> merge =
        requestsOf(
            location, () -> new TableServiceRunner(tables.open(location)).run(new Clustering()));
    List<Request> clean =
        requestsOf(
            location,
            () ->
                assertThat(new TableServiceRunner(tables.open(location)).clean().deleted())
                    .hasSize(256));
    List<Request> read =
        requestsOf(
            location,
            () -> assertThat(idsIn(tables, location)).hasSize(256).doesNotHaveDuplicates());

    assertThat(merge)
        .hasSizeLessThanOrEqualTo(700)
        .noneMatch(request -> request.headers().containsKey("x-amz-copy-source"))
        .noneMatch(request -> request.kind() == S3Proxy.Kind.PUT && request.target().endsWith("/"))
        .filteredOn(request -> !request.isWrite() && request.target().contains(".parquet"))
        .hasSizeLessThanOrEqualTo(256 + 4);
    assertThat(clean).hasSizeLessThanOrEqualTo(130);
    assertThat(read).hasSizeLessThanOrEqualTo(15);
    assertThat(
            Stream.of(RequestCounts.Kind.values())
                .mapToLong(RequestCounts.of(location)::requests)
                .sum())
        .isEqualTo(merge.size() + clean.size() + read.size());
    assertThat(SeaweedFs.shared().openUploads(location)).isEmpty();
  }

  @Test
  void planFor500PartitionsSharesItsListings() {
    create(500, 2);
    String location = new SampleTable(folder).upload();

    List<Request> requests =
        requestsOf(
            location,
            () -> {
              Table table = tables(Map.of()).open(location);
              Proposal proposal =
                  CommandPlanner.aroundWriters(table, new Clustering(), table.readTimeline())
                      .proposal();
              assertThat(proposal.groups().size() + proposal.skips().size()).isEqualTo(500);
            });

    assertThat(requests).hasSizeLessThanOrEqualTo(25);
  }

  @Test
  void writeOfOneRow() {
    create(1, 1);
    String location = new SampleTable(folder).upload();

    List<Request> requests = requestsOf(location, () -> upsert(location));

    assertThat(requests).hasSizeLessThanOrEqualTo(50);
  }

  @Test
  void idleTableCostsOneListingAMinuteAndItsNextCommitIsStillNoticed() {
    create(1, 1);
    String location = new SampleTable(folder).upload();
    Services services = new Services(location);
    services.runFor(Duration.ofMinutes(2));

    List<Request> first = requestsOf(location, () -> services.runFor(Duration.ofMinutes(10)));
    List<Request> hour = requestsOf(location, () -> services.runFor(Duration.ofHours(1)));

    assertThat(first)
        .hasSizeBetween(9, 10)
        .allMatch(request -> request.target().contains("/timeline/"));
    assertThat(hour).hasSizeLessThanOrEqualTo(100);

    upsert(location);
    services.runFor(Duration.ofSeconds(61));
    assertThat(services.haveSeenAll()).isTrue();

    services.runFor(Duration.ofMinutes(2));
    upsert(location);
    services.watcher.prompt(location);
    services.runFor(Duration.ofSeconds(1));
    assertThat(services.haveSeenAll()).isTrue();
  }

  @Test
  void hotFilesAreNotLookedAtWhileTheyCool() {
    create(1, 1);
    String location = new SampleTable(folder).upload();
    IntStream.range(0, 4).forEach(write -> upsert(location));
    Services services = new Services(location);
    services.runFor(Duration.ofSeconds(1));

    List<Request> requests = requestsOf(location, () -> services.runFor(Duration.ofSeconds(12)));

    Table table = tables(Map.of()).open(location);
    assertThat(HotGroups.of(table, table.readTimeline()).groups()).hasSize(1);
    assertThat(requests).isNotEmpty().allMatch(request -> request.target().contains("/timeline/"));
  }

  /** The services with their default settings, by the test's clock and without a broker. */
  private final class Services {
    private final Deque<Message> sent = new ArrayDeque<>();
    private final Tables tables = tables(Map.of());
    private final String location;
    private final TimelineService watcher;
    private final List<Service> workers;

    Services(String location) {
      MeterRegistry meters = new SimpleMeterRegistry();
      this.location = location;
      this.watcher = new TimelineService(tables, location, sent::addAll, meters);
      this.workers =
          List.of(
              new PlannerService(tables, sent::addAll, meters),
              new CommitterService(tables, sent::addAll, meters));
    }

    void runFor(Duration time) {
      for (Instant end = clock.now().plus(time);
          clock.now().isBefore(end);
          clock.pass(Duration.ofMillis(250))) {
        watcher.runDueWork();
        for (Message message; (message = sent.poll()) != null; ) {
          for (Service worker : workers) {
            worker.handle((TableMessage) message);
          }
        }
        workers.forEach(Service::runDueWork);
      }
    }

    boolean haveSeenAll() {
      return watcher.hasPublished(tables.open(location).readTimeline());
    }
  }

  private void upsert(String location) {
    new TableClient(tables(QUICK), location, new InlineServices())
        .write(Operation.UPSERT, List.of(row(0, 0)));
  }

  private static List<Long> idsIn(Tables tables, String location) {
    List<Long> ids = new ArrayList<>();
    new TableClient(tables, location, new InlineServices())
        .read(Query.snapshot())
        .forEach(row -> ids.add((Long) row.get("id")));
    return ids;
  }

  /** Each row gets a file of its own. */
  private void create(int partitions, int filesEach) {
    Map<String, String> settings = new HashMap<>(QUICK);
    settings.put("hoodie.parquet.max.file.size", "1");
    EmbeddedClient.create(
            folder.toString(), TableSpec.of(SCHEMA, "id").partitionBy("city"), settings)
        .write(
            Operation.BULK_INSERT,
            IntStream.range(0, partitions * filesEach)
                .mapToObj(id -> row(id, id % partitions))
                .toList());
  }

  private static GenericRecord row(long id, int partition) {
    return new GenericRecordBuilder(SCHEMA).set("id", id).set("city", "c" + partition).build();
  }

  /** By the test's clock nothing is renewed, so the counts do not depend on the machine's speed. */
  private Tables tables(Map<String, String> settings) {
    return new Tables(
        Settings.of(settings),
        place -> Storages.at(place, PROXY.hadoopSettings()),
        clock,
        new HudiMetadataTable());
  }

  private static List<Request> requestsOf(String location, Runnable work) {
    Faults seen = new Faults();
    PROXY.during(location, seen.noteAll(), work);
    return seen.hit();
  }
}
