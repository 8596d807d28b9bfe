package dev.windrow.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.Scan;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.planner.worker.Planner;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.compaction.LogCompaction;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.table.TableVersion;
import dev.windrow.testkit.Scores;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random writes, deletes, clusterings and compactions, against a map. */
@Tag("slow")
class ClientModelTest {
  private record Version(String text, long ts, String commit) {}

  private final Map<String, Version> model = new HashMap<>();
  private final Map<String, List<String>> past = new LinkedHashMap<>();
  private final Set<String> unseenCommits = new HashSet<>();
  private Random random;
  private Scores scores;
  private boolean byEventTime;
  private boolean isGlobal;
  private String checkpoint = "0";
  private int nextNote;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("windrow.model.seeds", 18));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theTableAgreesWithAMap(int seed, @TempDir Path folder) {
    random = new Random(new SplittableRandom(seed).nextLong());
    byEventTime = seed % 2 == 0;
    isGlobal = random.nextInt(3) == 0;
    scores =
        new ServedScores(
            folder,
            List.of(TableVersion.values()).get(seed % 3),
            byEventTime ? Scores.PLAIN.orderBy("ts") : Scores.PLAIN,
            seed / 6 % 3 == 0
                ? ClientSettings.TableType.COPY_ON_WRITE
                : ClientSettings.TableType.MERGE_ON_READ);
    scores
        .table
        .set("hoodie.index.type", isGlobal ? "GLOBAL_BLOOM" : "BLOOM")
        .set("windrow.rewrite.threads", "1")
        .set("windrow.write.finish.compaction", Boolean.toString(random.nextBoolean()))
        .set("hoodie.log.compaction.blocks.threshold", "2")
        .set("hoodie.parquet.max.file.size", random.nextBoolean() ? "2000" : "1MiB")
        .set("hoodie.parquet.small.file.limit", random.nextBoolean() ? "0" : "1MiB")
        .set("windrow.rewrite.memory", random.nextBoolean() ? "16KiB" : "64MiB");

    for (int step = 0; step < 12; step++) {
      switch (random.nextInt(scores.table.open().properties().isMergeOnRead() ? 12 : 8)) {
        case 0 -> add(Operation.INSERT);
        case 1 -> add(Operation.BULK_INSERT);
        case 2 -> delete();
        case 3 -> Steps.cluster(scores.table);
        case 4 -> followChanges();
        case 8 -> Compactions.compact(scores.table);
        case 9 -> Compactions.run(scores.table, new LogCompaction());
        case 10 -> writeDuringAPlan();
        default -> upsert();
      }
      assertThat(scores.read()).containsExactlyInAnyOrderElementsOf(live());
    }

    followChanges();
    past.forEach(
        (instant, rows) ->
            assertThat(scores.read(Query.asOf(instant))).containsExactlyInAnyOrderElementsOf(rows));
    assertThat(scores.table.strayFiles()).isEmpty();
  }

  /** Keys are deleted and return while the plan is pending, and then it completes. */
  private void writeDuringAPlan() {
    PlanKind kind = random.nextInt(3) == 0 ? new LogCompaction() : new Compaction();
    upsert();
    if (!new Planner(scores.table.open(), kind).propose(scores.table.timeline()).isEmpty()) {
      Compactions.plan(scores.table, kind);
    }
    for (Runnable step : List.<Runnable>of(this::delete, this::upsert, this::followChanges)) {
      step.run();
      assertThat(scores.read()).containsExactlyInAnyOrderElementsOf(live());
    }
    Compactions.run(scores.table, kind);
  }

  private void upsert() {
    List<String> rows = randomRows(true);
    String commit = write(Operation.UPSERT, rows);
    Map<String, String> winners = new HashMap<>();
    rows.forEach(
        row ->
            winners.merge(
                keyOf(row),
                row,
                (earlier, later) -> beats(later, tsOf(earlier)) ? later : earlier));
    winners.forEach(
        (key, row) -> {
          if (!model.containsKey(key) || beats(row, model.get(key).ts)) {
            model.compute(
                key,
                (same, old) -> row.endsWith("gone") ? null : new Version(row, tsOf(row), commit));
          }
        });
    past.put(commit, live());
  }

  private void add(Operation operation) {
    Set<String> taken = new HashSet<>(model.keySet());
    List<String> rows = randomRows(false).stream().filter(row -> taken.add(keyOf(row))).toList();
    String commit = write(operation, rows);
    rows.forEach(row -> model.put(keyOf(row), new Version(row, tsOf(row), commit)));
    past.put(commit, live());
  }

  private void delete() {
    List<String> rows = randomRows(false);
    String commit = write(Operation.DELETE, rows);
    rows.forEach(row -> model.remove(keyOf(row)));
    past.put(commit, live());
  }

  private void followChanges() {
    Scan changes = scores.client().read(Query.changesSince(checkpoint));
    assertThat(Scores.texts(changes))
        .containsExactlyInAnyOrderElementsOf(
            model.values().stream()
                .filter(row -> unseenCommits.contains(row.commit))
                .map(Version::text)
                .toList());
    checkpoint = changes.checkpoint();
    unseenCommits.clear();
  }

  private String write(Operation operation, List<String> rows) {
    String commit = scores.write(operation, rows.toArray(String[]::new)).instant();
    unseenCommits.add(commit);
    return commit;
  }

  private List<String> randomRows(boolean mayDelete) {
    return Stream.generate(
            () ->
                "k%d %s %d %s"
                    .formatted(
                        random.nextInt(30),
                        List.of("a", "b", "-").get(random.nextInt(3)),
                        random.nextInt(-2, 3),
                        mayDelete && random.nextInt(6) == 0 ? "gone" : "n" + nextNote++))
        .limit(random.nextInt(50))
        .toList();
  }

  private boolean beats(String row, long earlierTs) {
    return !byEventTime || tsOf(row) >= earlierTs;
  }

  private String keyOf(String row) {
    String[] words = row.split(" ", -1);
    return isGlobal ? words[0] : words[0] + " " + words[1];
  }

  private static long tsOf(String row) {
    return Long.parseLong(row.split(" ", -1)[2]);
  }

  private List<String> live() {
    return model.values().stream().map(Version::text).toList();
  }
}
