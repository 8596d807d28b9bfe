package dev.windrow.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.events.Link;
import dev.windrow.events.MessageCodec;
import dev.windrow.events.SigningKey;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.TimelineMessage.HistorySealed;
import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.table.TableVersion;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.testkit.MemoryEventLog;
import dev.windrow.timeline.replay.AuditFinding;
import dev.windrow.timeline.replay.AuditFinding.Kind;
import dev.windrow.timeline.replay.ChainSummary;
import dev.windrow.timeline.replay.Replay;
import dev.windrow.timeline.signing.SignaturePolicy;
import dev.windrow.timeline.signing.SigningKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test rewrites the log as a broker's administrator could, who has no key. */
class SignedAuditTest {
  @TempDir Path folder;
  private WatchedTable watched;

  @BeforeEach
  void createTable() {
    watched = new WatchedTable(folder.resolve("table"), TableVersion.SIX);
  }

  /** Sets the keys, each named by its one hex digit, and restarts the service. */
  private void useKeys(String... digits) throws IOException {
    List<String> files = new ArrayList<>();
    for (String digit : digits) {
      files.add(Files.writeString(folder.resolve(digit), digit.repeat(64)).toString());
    }
    watched.table.set(SigningKeys.FILES.key(), String.join(",", files));
    watched.restart();
  }

  /** Makes nine signed events. */
  private void signThreeCommits() throws IOException {
    useKeys("a");
    watched.commit("a");
    watched.commit("b");
    watched.restart();
    watched.commit("c");
  }

  /** Makes six unsigned events, their accepted seal, and three signed events. */
  private void signAfterTwoCommits() throws IOException {
    watched.commit("a");
    watched.commit("b");
    useKeys("a");
    watched.commit("c");
    acceptSealsSoFar();
  }

  private void acceptSealsSoFar() {
    watched.table.set(SignaturePolicy.UNSIGNED_UNTIL.key(), watched.table.clock().now().toString());
    watched.tick();
  }

  private void rewrite(Consumer<List<TimelineMessage>> edit) {
    List<TimelineMessage> events = new ArrayList<>(watched.sent.of(TimelineMessage.class));
    edit.accept(events);
    watched.sent.clear();
    watched.sent.send(events);
  }

  private void relinkFrom(int first, BiFunction<Link, TimelineMessage, TimelineMessage> append) {
    rewrite(
        events -> {
          for (int at = first; at < events.size(); at++) {
            events.set(
                at, append.apply(at == 0 ? Link.NONE : events.get(at - 1).link(), events.get(at)));
          }
        });
  }

  private List<String> findings() {
    return watched.audit().findings().stream()
        .map(finding -> finding.kind().label() + " " + finding.subject())
        .toList();
  }

  @Test
  void keysAreRotatedAndTheOldOneStillChecksItsEvents() throws IOException {
    signThreeCommits();
    useKeys("b", "a");
    watched.commit("d");

    assertThat(findings()).isEmpty();
    assertThat(watched.audit().chain())
        .extracting(ChainSummary::verified, chain -> chain.head().keyId())
        .containsExactly(12L, watched.policy().keys().current().orElseThrow().id());

    useKeys("b");
    assertThat(findings()).contains("unknown-key 9 records from offset 0 of partition 0");
  }

  @Test
  void withoutKeysASignedLogReadsAndCountsAsUnchecked() throws IOException {
    signThreeCommits();
    useKeys();

    assertThat(findings()).isEmpty();
    assertThat(watched.audit().chain())
        .extracting(ChainSummary::signed, ChainSummary::verified)
        .containsExactly(9L, 0L);
  }

  @Test
  void everyChangedByteOfTheLastEventIsCaughtThoughItsHashIsMadeAnew() throws IOException {
    signThreeCommits();
    List<byte[]> records = watched.records();
    byte[] genuine = records.get(8);
    for (int at = 0; at < genuine.length - 64; at++) {
      byte[] forged = genuine.clone();
      forged[at] ^= 1;
      String hash = HexFormat.of().formatHex(Link.sha256(forged, forged.length - 64));
      System.arraycopy(hash.getBytes(UTF_8), 0, forged, forged.length - 64, 64);
      records.set(8, forged);
      Replay replay = Replay.of(new MemoryEventLog(records), watched.policy());

      assertThat(replay.findings()).as("byte %d", at).anyMatch(found -> found.kind().breaksChain());
      assertThat(replay.chain().events()).isEqualTo(8);
    }
  }

  @Test
  void signatureDoesNotCarryOverToAnotherHashOrPlaceInTheChain() throws IOException {
    signThreeCommits();
    rewrite(
        events -> {
          Link last = events.get(8).link();
          events.add(
              events
                  .get(8)
                  .with(new Link(10, last.hash(), last.keyId(), last.signature(), last.hash())));
          events.add(
              events
                  .get(8)
                  .with(
                      new Link(
                          9, last.previous(), last.keyId(), last.signature(), "f".repeat(64))));
        });

    assertThat(findings()).containsExactly("forged-event 2 records from offset 9 of partition 0");
  }

  @Test
  void logChainedAnewWithAnotherKeyIsRejected() throws IOException {
    signThreeCommits();
    relinkFrom(0, (last, event) -> last.append(event, new SigningKey(new byte[32])));

    assertThat(findings()).contains("unknown-key 9 records from offset 0 of partition 0");
    assertThat(watched.replay().latest().instants()).isEmpty();
  }

  @Test
  void insertedEventIsReportedAndLeftOutWhereverItStands() throws IOException {
    signThreeCommits();
    List<byte[]> genuine = watched.records();
    for (int at = 0; at <= genuine.size(); at++) {
      List<byte[]> records = new ArrayList<>(genuine);
      records.add(
          at, MessageCodec.encode(Link.NONE.append(watched.sent.of(InstantChanged.class).get(8))));

      assertThat(watched.audit(records).findings())
          .map(AuditFinding::kind)
          .containsExactly(at == 0 ? Kind.FORGED_EVENT : Kind.UNSIGNED_EVENT);
    }
  }

  @Test
  void anyTwoEventsSwappedAndAnyEarlyCopyAreReported() throws IOException {
    signThreeCommits();
    for (int later = 1; later < 9; later++) {
      for (int earlier = 0; earlier < later; earlier++) {
        List<byte[]> swapped = watched.records();
        List<byte[]> copied = new ArrayList<>(swapped);
        copied.add(earlier, copied.get(later));
        Collections.swap(swapped, earlier, later);
        for (List<byte[]> records : List.of(swapped, copied)) {
          assertThat(Replay.of(new MemoryEventLog(records), watched.policy()).findings())
              .map(AuditFinding::kind)
              .containsOnly(Kind.REORDERED_EVENT);
        }
      }
    }
  }

  @Test
  void logOfAnotherTableWithTheSameKeyIsForeign() throws IOException {
    signThreeCommits();
    List<byte[]> others = watched.records();
    watched = new WatchedTable(folder.resolve("victim"), TableVersion.SIX);
    useKeys("a");

    assertThat(watched.audit(others).findings())
        .map(AuditFinding::kind)
        .containsExactly(Kind.FOREIGN_EVENT);
  }

  @Test
  void strippedTailIsReportedAndTheServiceGoesOnFromItsOwnLastEvent() throws IOException {
    signThreeCommits();
    relinkFrom(6, Link::append);
    assertThat(watched.audit().since(watched.tick()).findings())
        .map(AuditFinding::kind)
        .containsExactly(Kind.UNSIGNED_EVENT);

    for (int restarts = 0; restarts < 2; restarts++) {
      watched.restart();
      watched.poll();
    }
    assertThat(findings())
        .containsExactly("unsigned-event 3 records from offset 6 of partition 0", "gap event 7");

    rewrite(events -> events.subList(6, 9).clear());
    assertThat(findings()).containsExactly("gap event 7");
  }

  @Test
  void whollyStrippedLogIsReportedBeforeAndAfterTheServiceSignsOnFromIt() throws IOException {
    signAfterTwoCommits();
    rewrite(events -> events.removeIf(HistorySealed.class::isInstance));
    relinkFrom(0, Link::append);
    assertThat(findings()).containsExactly("unsigned-history 9 unsigned events at the start");

    watched.restart();
    watched.commit("d");
    assertThat(watched.audit().since(watched.tick()).findings())
        .singleElement()
        .matches(
            found ->
                found.kind() == Kind.UNSIGNED_HISTORY
                    && found.detail().startsWith("Signing began at"));
  }

  @Test
  void unsignedHistoryReadsAndIsCleanOnceTheOperatorAcceptsItsSeal() throws IOException {
    watched.commit("a");
    useKeys("a");
    watched.poll().restart();
    watched.commit("b");
    assertThat(watched.sent.of(HistorySealed.class)).hasSize(1);
    assertThat(watched.replay().latest().slices()).hasSize(2);
    AuditFinding finding = watched.audit().findings().get(0);

    watched.table.set(
        SignaturePolicy.UNSIGNED_UNTIL.key(), finding.detail().replaceFirst(".*=(.*)\\.$", "$1"));
    assertThat(findings()).isEmpty();
  }

  @Test
  void sealCoversEventsOfFormatOneWhichNoHashDoes() throws IOException {
    watched.commit("a");
    relinkFrom(0, (last, event) -> event.with(Link.NONE));
    useKeys("a");
    watched.poll();
    acceptSealsSoFar();
    assertThat(findings()).isEmpty();

    rewrite(events -> Collections.swap(events, 0, 1));
    assertThat(findings()).containsExactly("forged-event 3 unsigned events at the start");
    rewrite(events -> events.subList(0, 3).clear());
    assertThat(findings()).contains("removed-event 3 unsigned events at the start");
  }

  @Test
  void eventPutIntoSealedHistoryNeverBecomesTheHeadOrAccepted() throws IOException {
    signAfterTwoCommits();
    rewrite(
        events -> events.add(3, new Link(99, "", "", "", "f".repeat(64)).append(events.get(0))));
    assertThat(findings()).contains("forged-event 7 unsigned events at the start");

    watched.restart();
    watched.poll();
    assertThat(findings()).contains("unsigned-history 7 unsigned events at the start");
    assertThat(watched.audit().chain().head().sequence()).isEqualTo(11);
  }

  @Test
  void twoServicesThatSealAndPublishAtOnceAndTakeOverCauseNoFinding() throws IOException {
    watched.commit("a");
    useKeys("a", "b");
    TableWatcher rival = watched.anotherWatcher(watched.sent);
    useKeys("b", "a");
    for (String id : List.of("b", "c")) {
      watched.commit(id);
      rival.poll(watched.table.open(), watched.table::timeline);
    }
    watched.restart();
    watched.commit("d");
    acceptSealsSoFar();

    assertThat(findings()).isEmpty();
    assertThat(watched.audit().chain().branched()).isEqualTo(7);
  }

  @Test
  void sendThatFailsAfterItsEndWasStoredLeavesTheEventsInOrder() throws IOException {
    useKeys("a");
    InstantFile commit = watched.commit("a");
    AtomicBoolean fails = new AtomicBoolean(true);
    TableWatcher unlucky =
        watched.anotherWatcher(
            events -> {
              if (fails.getAndSet(false)) {
                watched.sent.send(events.subList(events.size() - 1, events.size()));
                throw new TransientException("The broker is away.");
              }
              watched.sent.send(events);
            });
    watched.commit("b");
    watched.rollBack(watched.commit("c").time());
    watched.delete(InstantFile.requested(commit.time(), Action.COMMIT));
    watched.delete(InstantFile.inflight(commit.time(), Action.COMMIT));
    assertThatThrownBy(() -> unlucky.poll(watched.table.open(), watched.table::timeline))
        .isInstanceOf(TransientException.class);
    unlucky.poll(watched.table.open(), watched.table::timeline);

    assertThat(watched.replay().findings()).isEmpty();
    assertThat(watched.replay().chain().duplicates()).isPositive();
  }

  @Test
  void brokerThatServesOtherBytesOnTheSecondPassIsCaught() throws IOException {
    signThreeCommits();
    List<byte[]> records = watched.records();
    Replay replay = Replay.of(new MemoryEventLog(records), watched.policy());
    records.set(8, records.get(5));

    assertThatThrownBy(replay::latest).hasMessageContaining("changed while it was read");
  }
}
