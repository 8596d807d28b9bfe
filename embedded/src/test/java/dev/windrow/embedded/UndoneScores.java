package dev.windrow.embedded;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.client.TableClient;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.table.TableVersion;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.maintenance.DataFiles;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.undo.UndoPlan;
import dev.windrow.testkit.Scores;
import dev.windrow.testkit.TestTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** A table with two commits of good rows, and what the tests of undoing do to it. */
final class UndoneScores {
  static final List<String> GOOD = List.of("1 a 2 y", "2 a 1 x", "3 b 1 x");

  final Scores scores;
  final TestTable table;
  final String good;

  UndoneScores(Path folder, TableVersion version, ClientSettings.TableType type) {
    scores = new ServedScores(folder, version, Scores.PLAIN.orderBy("ts"), type);
    table = scores.table.set("windrow.rewrite.threads", "1");
    scores.write(Operation.BULK_INSERT, "1 a 1 x", "2 a 1 x", "3 b 1 x");
    good = scores.upsert("1 a 2 y").instant();
  }

  static Stream<Arguments> everyKind() {
    return Stream.of(TableVersion.values())
        .flatMap(
            version ->
                Stream.of(ClientSettings.TableType.values())
                    .map(type -> Arguments.of(version, type)));
  }

  TableClient client() {
    return scores.client();
  }

  /** A client whose storage fails from its first change of a matching path on, as after a kill. */
  TableClient clientKilledAt(String verb, String pattern) {
    AtomicBoolean isDead = new AtomicBoolean();
    return scores.client(
        (done, path, hasLanded) -> {
          if (isDead.get() && !path.endsWith("lock")) {
            throw new TransientException("Killed.");
          }
          isDead.compareAndSet(false, hasLanded && done.equals(verb) && path.matches(pattern));
        });
  }

  /** Updates, deletes and inserts, the last in a new partition. */
  String writeBadRows() {
    return scores.upsert("1 a 3 bad", "3 b 3 gone", "4 c 3 bad").instant();
  }

  /** Leaves a write as a writer does that is killed before it completes. */
  String failWrite() {
    String time = scores.upsert("2 a 9 failed").instant();
    Timeline timeline = table.timeline();
    table
        .open()
        .storage()
        .delete(timeline.pathOf(timeline.write(new InstantTime(time)).orElseThrow().file()));
    return time;
  }

  void cluster() {
    scores.write(Operation.BULK_INSERT, "5 a 1 bad");
    assertThat(Compactions.run(table, new Clustering()).endings()).isNotEmpty();
  }

  void cleanAllButLatest() {
    table.set(Versions.FILE_VERSIONS, "1");
    new TableServiceRunner(table.open()).clean();
  }

  void passStalledAfter() {
    table.clock().pass(table.open().settings().get(TableSettings.STALLED_AFTER).plusMinutes(1));
  }

  List<String> dataFiles() {
    return table.files().stream()
        .filter(path -> !path.startsWith(".hoodie") && DataFiles.Name.parse(path).isPresent())
        .toList();
  }

  /** Checks that a plan changed nothing, and that carrying it out does just what it names. */
  void assertDoesAsPlanned(Function<TableClient, UndoPlan> planner) {
    List<String> everything = table.files();
    List<String> files = dataFiles();
    List<InstantFile> instants = instants();
    UndoPlan plan = planner.apply(client());
    assertThat(table.files()).isEqualTo(everything);

    assertThat(client().apply(plan)).isEqualTo(plan);

    List<String> left = dataFiles();
    assertThat(files.stream().filter(path -> !left.contains(path)))
        .containsExactlyInAnyOrderElementsOf(
            plan.steps().stream().flatMap(step -> step.files().stream()).toList());
    assertThat(groupsOf(left.stream().filter(path -> !files.contains(path))))
        .isEqualTo(
            groupsOf(
                plan.steps().stream()
                    .flatMap(step -> step.cancelledLogs().stream())
                    .filter(left::contains)));
    assertThat(instants.stream().filter(file -> !instants().contains(file)).map(InstantFile::time))
        .containsExactlyInAnyOrderElementsOf(
            plan.steps().stream().map(UndoPlan.Step::instant).toList());
    assertThat(planner.apply(client()).hasWork()).isFalse();
  }

  /** Checks the good rows, also once archival has passed everything that was undone. */
  void assertGoodForEver() {
    assertThat(table.timeline().instants()).allMatch(TimelineInstant::isCompleted);
    assertThat(scores.read()).containsExactlyInAnyOrderElementsOf(GOOD);
    client().deleteSavepoint(good);
    scores.upsert("3 b 1 x");
    table.archiveAllButLast();
    assertThat(scores.read()).containsExactlyInAnyOrderElementsOf(GOOD);
  }

  private List<InstantFile> instants() {
    return table.timeline().instants().stream().map(TimelineInstant::file).toList();
  }

  private static Set<FileGroupId> groupsOf(Stream<String> paths) {
    return paths.map(path -> DataFiles.Name.parse(path).orElseThrow().group()).collect(toSet());
  }
}
