package dev.windrow.services.archival;

import static dev.windrow.services.Instants.commits;
import static dev.windrow.services.Instants.completed;
import static dev.windrow.services.Instants.pending;
import static dev.windrow.services.Instants.time;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.services.Instants;
import dev.windrow.services.archival.ArchivalHold.Kind;
import dev.windrow.services.archival.ArchivalSnapshot.Selection;
import dev.windrow.services.archival.ArchivalSnapshot.Stray;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.position.IngestNotes;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchivalChoiceTest {
  private static final List<TimelineInstant> WRITES = commits(10, 20, 30, 40, 50);

  @Test
  void archivalStartsAboveTheMaximumAndLeavesTheMinimum() {
    assertThat(new ArchivalThresholds(2, 5, false).keepFrom(WRITES)).isEmpty();
    assertThat(new ArchivalThresholds(2, 4, false).keepFrom(WRITES)).contains(time(40));
  }

  @Test
  void earliestHoldStopsArchival() {
    ArchivalHold first = new ArchivalHold(Kind.SCHEMA, time(20), "");

    Selection selection = select(List.of(new ArchivalHold(Kind.SAVEPOINT, time(30), ""), first));

    assertThat(selection.instants()).isEqualTo(commits(10));
    assertThat(selection.hold()).contains(first);
  }

  @Test
  void holdThatKeepsNothingMoreIsNotReported() {
    Selection selection = select(List.of(new ArchivalHold(Kind.SCHEMA, time(35), "")));

    assertThat(selection.instants()).isEqualTo(commits(10, 20, 30));
    assertThat(selection.hold()).isEmpty();
  }

  @Test
  void abandonedStrayIsDeletedAndAnyOtherStopsArchival() {
    Selection selection =
        select(
            List.of(), new Stray("marked", time(15), true), new Stray("unknown", time(35), false));

    assertThat(selection.instants()).isEqualTo(commits(10, 20));
    assertThat(selection.strays()).containsExactly("marked");
    assertThat(selection.hold().map(ArchivalHold::kind)).contains(Kind.STRAY_FILE);
  }

  @Test
  void lastCleanStaysOnlyWhereItHasNoCompletionTime() {
    TimelineInstant old =
        Instants.of(InstantFile.completed(time(15), Action.CLEAN, Optional.empty()));
    TimelineInstant timed = completed(Action.CLEAN, 15, 16);

    assertThat(ArchivalSnapshot.upTo(with(old), time(40))).doesNotContain(old);
    assertThat(ArchivalSnapshot.upTo(with(timed), time(40))).contains(timed);
  }

  @Test
  void oneWriteStaysBeforeAPendingWriteASavepointOrARollbacksTarget() {
    assertThat(heldFrom(pending(Action.COMMIT, 35))).containsExactly(time(30));
    assertThat(heldFrom(completed(Action.SAVEPOINT, 30, 60))).containsExactly(time(20));
    assertThat(heldFrom(pending(Action.ROLLBACK, 60))).containsExactly(time(10));
  }

  @Test
  void stagingFolderAndMetadataTableHoldArchival() {
    TimelineHolds holds =
        new TimelineHolds(WRITES, WRITES, Map.of(), List.of(time(25)), true, Optional.of(time(35)));

    assertThat(holds.holds())
        .extracting(ArchivalHold::keepFrom)
        .containsExactly(time(20), time(40));
  }

  @Test
  void lastCommitWithACheckpointIsHeld() {
    CommitMetadata saved =
        new CommitMetadata("UPSERT", List.of(), List.of(), Map.of("offset", "7"));
    CommitMetadata plain = new CommitMetadata("UPSERT", List.of(), List.of(), Map.of());
    Map<InstantTime, CommitMetadata> metadata =
        Map.of(time(10), saved, time(20), saved, time(30), plain);

    assertThat(
            new WriterStateHolds(
                    commits(10, 20, 30), metadata, Pattern.compile("offset"), Optional.empty())
                .holds())
        .extracting(ArchivalHold::keepFrom)
        .containsOnly(time(20));
  }

  @Test
  void ingestedCommitThatCompletedLastIsHeld() {
    CommitMetadata ingested =
        new CommitMetadata(
            "UPSERT", List.of(), List.of(), Map.of("offset", "7", IngestNotes.KEY, "{}"));
    Map<InstantTime, CommitMetadata> metadata =
        Map.of(time(10), ingested, time(20), ingested, time(30), ingested);

    assertThat(
            new WriterStateHolds(
                    commits(10, 20, 30), metadata, Pattern.compile("offset"), Optional.of(time(20)))
                .holds())
        .extracting(ArchivalHold::keepFrom)
        .containsOnly(time(20), time(30));
  }

  @Test
  void compactionTriggerKeepsWhatItCounts() {
    List<TimelineInstant> deltas =
        IntStream.of(10, 20, 30).mapToObj(at -> completed(Action.DELTA_COMMIT, at, at)).toList();

    assertThat(
            new CompactionTriggerHold(2, Optional.empty())
                .among(deltas)
                .map(ArchivalHold::keepFrom))
        .contains(time(20));
    assertThat(
            new CompactionTriggerHold(0, Optional.of(time(15)))
                .among(deltas)
                .map(ArchivalHold::keepFrom))
        .contains(time(10));
  }

  private static Selection select(List<ArchivalHold> holds, Stray... strays) {
    return new ArchivalSnapshot(WRITES, time(40), holds, List.of(strays)).select();
  }

  private static List<InstantTime> heldFrom(TimelineInstant other) {
    return new TimelineHolds(
            with(other), WRITES, Map.of(time(60), time(15)), List.of(), false, Optional.empty())
        .holds().stream().map(ArchivalHold::keepFrom).toList();
  }

  private static List<TimelineInstant> with(TimelineInstant other) {
    return Stream.concat(WRITES.stream(), Stream.of(other))
        .sorted(Comparator.comparing(TimelineInstant::time))
        .toList();
  }
}
