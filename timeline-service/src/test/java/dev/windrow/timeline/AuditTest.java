package dev.windrow.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.events.Link;
import dev.windrow.events.MessageCodec;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.table.TableVersion;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.testkit.MemoryEventLog;
import dev.windrow.testkit.Savepoints;
import dev.windrow.testkit.SentMessages;
import dev.windrow.timeline.audit.Audit;
import dev.windrow.timeline.replay.AuditFinding.Kind;
import dev.windrow.timeline.replay.ChainSummary;
import dev.windrow.timeline.replay.FileTrace;
import dev.windrow.timeline.replay.Replay;
import dev.windrow.timeline.replay.ReplayedInstant;
import dev.windrow.timeline.replay.TraceStep;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditTest {
  private WatchedTable watched;
  private InstantFile first;
  private InstantFile second;
  private InstantFile third;

  @BeforeEach
  void commitThrice(@TempDir Path root) {
    watched = new WatchedTable(root, TableVersion.SIX);
    first = watched.commit("a");
    second = watched.commit("b");
    watched.restart();
    third = watched.commit("c");
  }

  private static List<String> named(Audit audit) {
    return audit.findings().stream()
        .map(finding -> finding.kind().label() + " " + finding.subject())
        .toList();
  }

  @Test
  void chainGoesOnAcrossARestart() {
    assertThat(watched.sent.of(TimelineMessage.class))
        .map(event -> event.link().sequence())
        .containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L);
    assertThat(watched.audit())
        .extracting(Audit::findings, Audit::comparedFiles)
        .containsExactly(List.of(), 9L);
  }

  @Test
  void changedMissingAndExtraInstantsAreEachNamed() {
    String content = new String(watched.table.timeline().bytes(first).orElseThrow(), UTF_8);
    watched.put(first, content.replace("UPSERT", "INSERT").getBytes(UTF_8));
    watched.delete(second);
    InstantFile extra = InstantFile.requested(watched.tick(), Action.COMMIT);
    watched.table.put(extra);

    Audit audit = watched.audit();

    assertThat(named(audit))
        .containsExactly(
            "changed-instant " + first, "missing-instant " + second, "extra-instant " + extra);
    assertThat(named(audit.since(second.time())))
        .containsExactly("missing-instant " + second, "extra-instant " + extra);
  }

  @Test
  void changeOrDeletionStillShowsOnceTheWatcherHasPublishedIt() {
    watched.put(first, "{}".getBytes(UTF_8));
    watched.deleteInstant(second.time());

    assertThat(named(watched.poll().audit()))
        .containsExactly("changed-instant " + first, "missing-instant " + second);
    assertThat(WatchedTable.live(watched.replay().asOf(first.time())))
        .containsExactly(WatchedTable.base("a", first.time()));
  }

  @Test
  void rollbackOfTheOnlyCommitIsNoGap(@TempDir Path other) {
    WatchedTable young = new WatchedTable(other, TableVersion.SIX);
    InstantFile only = young.commit("a");

    young.rollBack(only.time());

    assertThat(young.poll().audit().findings()).isEmpty();
    assertThat(young.replay().latest().instants())
        .map(ReplayedInstant::undoes)
        .containsExactly(List.of(only.time()));
  }

  @Test
  void watcherThatWakesAfterARollbackDoesNotBringTheWriteBack() {
    SentMessages late = new SentMessages();
    TableWatcher paused = watched.anotherWatcher(late);
    InstantFile bad = watched.commit("d");
    paused.poll(watched.table.open(), watched.table::timeline);
    watched.rollBack(bad.time());
    watched.poll();

    watched.sent.send(late.of(TimelineMessage.class));

    assertThat(watched.audit().findings()).isEmpty();
    assertThat(WatchedTable.live(watched.replay().latest())).hasSize(3);
  }

  @Test
  void savepointThatIsMadeAgainBetweenTwoPollsIsNoFinding() {
    InstantFile savepoint = InstantFile.completed(first.time(), Action.SAVEPOINT, Optional.empty());
    byte[] content = Savepoints.of(List.of("p/" + WatchedTable.base("a", first.time())));
    watched.put(savepoint, content);
    watched.poll();

    // Avro gives each file a random marker, so these bytes differ and are as many.
    watched.put(savepoint, Savepoints.of(List.of("p/" + WatchedTable.base("a", first.time()))));
    watched
        .table
        .open()
        .storage()
        .backdate(watched.table.timeline().pathOf(savepoint), Instant.now().plusSeconds(1));

    assertThat(watched.table.timeline().bytes(savepoint).orElseThrow())
        .hasSameSizeAs(content)
        .isNotEqualTo(content);
    assertThat(watched.poll().audit().findings()).isEmpty();
    assertThat(FileTrace.of(watched.replay(), "a"))
        .map(TraceStep::event)
        .contains(TraceStep.Verb.SAVED);
  }

  @Test
  void whatAWatcherHadNotYetSeenIsNoFindingTheSecondTime() {
    watched.begin(Action.COMMIT);
    watched.put(first, watched.table.timeline().bytes(second).orElseThrow());
    Audit early = watched.audit();
    watched.poll().begin(Action.COMMIT);

    assertThat(named(watched.audit().confirmedBy(early)))
        .containsExactly("changed-instant " + first);
  }

  @Test
  void removedEventsAreNamedByNumber() {
    List<byte[]> records = watched.records();
    records.subList(3, 6).clear();
    records.remove(0);

    assertThat(named(watched.audit(records)))
        .contains("removed-event event 1", "removed-event events 4 to 6", "extra-instant " + second)
        .hasSize(6);
  }

  @Test
  void logCutShortLacksAnEarlierHead() {
    Optional<String> head = Optional.of(watched.audit().chain().head().hash());
    Replay cut = Replay.of(new MemoryEventLog(watched.records().subList(0, 6)));
    watched.deleteInstant(third.time());

    assertThat(named(Audit.of(cut, watched.table.tables(), watched.table.location(), head)))
        .containsExactly("removed-event " + head.orElseThrow());
    assertThat(watched.replay().hasEvent(head.orElseThrow())).isTrue();
  }

  @Test
  void everyChangedByteOfAnEventIsCaught() {
    List<byte[]> records = watched.records();
    for (byte[] record : List.of(records.get(4), records.get(8))) {
      for (int at = 0; at < record.length; at++) {
        record[at] ^= 1;
        assertThat(Replay.of(new MemoryEventLog(records)).findings())
            .as("byte %d", at)
            .anyMatch(finding -> finding.kind() == Kind.ALTERED_EVENT);
        record[at] ^= 1;
      }
    }
  }

  @Test
  void alteredEventWithANewHashIsCaughtByItsSuccessor() {
    List<TimelineMessage> events = watched.sent.of(TimelineMessage.class);
    List<byte[]> records = watched.records();
    records.set(3, MessageCodec.encode(events.get(2).link().append(events.get(0))));

    assertThat(named(watched.audit(records))).contains("altered-event event 4");
  }

  @Test
  void twoWatchersMakeBranchesAndNoFinding() {
    TableWatcher rival = watched.anotherWatcher(watched.sent);
    watched.rollBack(third.time());
    rival.poll(watched.table.open(), watched.table::timeline);
    InstantFile fourth = watched.commit("d");
    rival.poll(watched.table.open(), watched.table::timeline);
    watched.restart();
    watched.commit("e");

    assertThat(watched.audit().findings()).isEmpty();
    assertThat(watched.audit().chain().branched()).isPositive();
    assertThat(watched.replay().asOf(fourth.time()).slices())
        .map(slice -> slice.group().fileId())
        .containsExactly("a", "b", "d");
  }

  @Test
  void sendOfWhichOnlyTheEndLandedIsRepeatedAndLeavesNoHole() {
    AtomicBoolean fails = new AtomicBoolean(true);
    TableWatcher unlucky =
        watched.anotherWatcher(
            events -> {
              if (fails.getAndSet(false)) {
                watched.sent.send(events.subList(1, events.size()));
                throw new TransientException("The broker is away.");
              }
              watched.sent.send(events);
            });
    watched.rollBack(third.time());
    assertThatThrownBy(() -> unlucky.poll(watched.table.open(), watched.table::timeline))
        .isInstanceOf(TransientException.class);
    watched.tick();
    unlucky.poll(watched.table.open(), watched.table::timeline);

    assertThat(watched.audit().findings()).isEmpty();
    assertThat(watched.audit().chain())
        .extracting(ChainSummary::duplicates, ChainSummary::branched)
        .containsExactly(2L, 0L);
  }

  @Test
  void lostRecordsAreAGapAfterWhichTheLogIsWholeAgain() {
    watched.rollBack(third.time());
    watched.watcher().noteLoss("The topic has lost its first 4 records.");
    InstantFile fourth = watched.commit("d");
    List<byte[]> records = watched.records();
    records.subList(0, 4).clear();

    assertThat(named(watched.audit(records)))
        .containsExactly("removed-event events 1 to 4", "gap event 10");
    assertThat(watched.audit(records).since(watched.tick()).findings()).isEmpty();
    assertThat(Replay.of(new MemoryEventLog(records)).asOf(fourth.time()).slices())
        .map(slice -> slice.group().fileId())
        .containsExactly("a", "b", "d");
  }

  @Test
  void chainBeginsAfterEventsOfFormatOneAndAdmitsNoMoreOfThem() {
    List<TimelineMessage> old =
        watched.sent.of(TimelineMessage.class).stream()
            .map(event -> event.with(Link.NONE))
            .toList();
    watched.sent.clear();
    watched.sent.send(old);
    watched.restart();
    watched.commit("d");

    assertThat(watched.audit().findings()).isEmpty();
    assertThat(watched.audit().chain())
        .extracting(ChainSummary::unchained, chain -> chain.head().sequence())
        .containsExactly(9L, 3L);

    watched.sent.send(List.of(watched.sent.of(InstantChanged.class).get(11).with(Link.NONE)));
    assertThat(named(watched.audit())).containsExactly("unchained-event offset 12 of partition 0");
  }

  @Test
  void secretInAGapIsHiddenBeforeTheEventIsHashed() {
    watched.table.set("windrow.kafka.ssl.key.password", "open-sesame");
    watched.watcher().noteLoss("It quotes open-sesame.");

    assertThat(watched.poll().audit().findings())
        .singleElement()
        .matches(gap -> gap.detail().startsWith("It quotes [hidden]."));
  }
}
