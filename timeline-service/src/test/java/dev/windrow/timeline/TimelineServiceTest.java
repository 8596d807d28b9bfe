package dev.windrow.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.windrow.client.write.SmallFileWriter;
import dev.windrow.events.Message;
import dev.windrow.events.MessageCodec;
import dev.windrow.events.Outbox;
import dev.windrow.events.PlanMessage;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.events.TimelineMessage.InstantRemoved;
import dev.windrow.events.TimelineMessage.TimelineGap;
import dev.windrow.table.TableVersion;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.SentMessages;
import dev.windrow.testkit.TestTable;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimelineServiceTest {
  private final SentMessages sent = new SentMessages();
  private TestTable table;
  private TimelineService service;

  @BeforeEach
  void watch(@TempDir Path root) {
    table = new TestTable(root, TableVersion.SIX);
    service = newService(sent);
  }

  private TimelineService newService(Outbox outbox) {
    return new TimelineService(table.tables(), table.location(), outbox, new SimpleMeterRegistry());
  }

  private void poll() {
    table.clock().pass(Duration.ofSeconds(3));
    service.runDueWork();
  }

  private List<String> publishedNames() {
    return sent.of(InstantChanged.class).stream().map(InstantChanged::fileName).toList();
  }

  private Path timelineFile(String name) {
    return table.root().resolve(".hoodie").resolve(name);
  }

  @Test
  void eachStateIsPublishedOnceWithItsFilesBytes() throws IOException {
    InstantTime time = table.commit("a");

    poll();
    poll();

    assertThat(publishedNames())
        .containsExactly(time + ".commit.requested", time + ".inflight", time + ".commit");
    assertThat(sent.of(InstantChanged.class).get(2).content())
        .isEqualTo(ByteBuffer.wrap(Files.readAllBytes(timelineFile(time + ".commit"))));
    assertThat(service.hasPublished(table.timeline())).isTrue();
  }

  @Test
  void idleTableIsLookedAtAsRarelyAsItsSettingSays() {
    table.set("windrow.timeline.idle.interval", "5m");
    MeterRegistry meters = new SimpleMeterRegistry();
    service = new TimelineService(table.tables(), table.location(), sent, meters);
    IntConsumer runMinutes = minutes -> IntStream.range(0, 20 * minutes).forEach(step -> poll());
    runMinutes.accept(10);
    long looks = meters.timer("windrow.timeline.looks").count();
    sent.clear();

    runMinutes.accept(60);

    assertThat(meters.timer("windrow.timeline.looks").count() - looks).isBetween(11L, 12L);
    assertThat(sent.of(PlanMessage.TableWatched.class)).hasSize(1);

    table.commit("a");
    runMinutes.accept(6);

    assertThat(service.hasPublished(table.timeline())).isTrue();
    assertThat(sent.of(PlanMessage.TableWatched.class)).hasSizeGreaterThan(1);
  }

  @Test
  void restartPublishesOnlyWhatHappenedMeanwhile() {
    SmallFileWriter abandoned = table.begin("a");
    poll();
    TimelineService restarted = newService(sent);
    sent.of(Message.class).forEach(restarted::recover);
    sent.clear();
    abandoned.close();

    restarted.runDueWork();

    assertThat(sent.of(InstantRemoved.class))
        .extracting(InstantRemoved::instant, InstantRemoved::archived)
        .containsExactly(tuple(abandoned.time(), false), tuple(abandoned.time(), false));
    assertThat(sent.of(InstantChanged.class))
        .extracting(InstantChanged::action)
        .containsExactly("rollback", "rollback", "rollback");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{\"operationType\": \"UPS"})
  void halfWrittenFileWaitsUntilItIsWhole(String start) throws IOException {
    Files.writeString(timelineFile("1.commit"), start);
    poll();
    assertThat(publishedNames()).isEmpty();
    assertThat(service.hasPublished(table.timeline())).isFalse();

    Files.writeString(timelineFile("1.commit"), "{\"operationType\": \"UPSERT\"}");
    poll();

    assertThat(publishedNames()).containsExactly("1.commit");
  }

  @Test
  void fileThatStaysDamagedIsOneGapAndHoldsUpNothing() throws IOException {
    Files.writeString(timelineFile("1.commit"), "{\"oper");
    Files.writeString(timelineFile("2.commit"), "{}");
    table.clock().pass(TableWatcher.WRITE_GRACE_PERIOD);

    poll();
    poll();

    assertThat(sent.of(TimelineGap.class))
        .singleElement()
        .matches(gap -> gap.reason().contains("1.commit"));
    assertThat(publishedNames()).containsExactly("2.commit");
    assertThat(service.hasPublished(table.timeline())).isTrue();
  }

  @Test
  void timelineThatVanishedWithoutAnArchiveIsAGap() throws IOException {
    Files.writeString(timelineFile("1.commit"), "{}");
    poll();
    Files.move(timelineFile("1.commit"), timelineFile("9.commit"));

    poll();

    assertThat(sent.of(TimelineGap.class)).hasSize(1);
    assertThat(sent.of(InstantRemoved.class))
        .extracting(InstantRemoved::fileName)
        .containsExactly("1.commit");
  }

  @Test
  void largeFileTravelsInChunksThatFitADefaultBroker() throws IOException {
    String json = "{\"padding\": \"" + "x".repeat(3 * InstantEvents.CHUNK_BYTES) + "\"}";
    Files.writeString(timelineFile("1.commit"), json);

    poll();

    List<InstantChanged> chunks = sent.of(InstantChanged.class);
    assertThat(chunks).hasSize(4).allMatch(chunk -> MessageCodec.encode(chunk).length < 1_000_000);
    assertThat(chunks.stream().map(chunk -> UTF_8.decode(chunk.content())).collect(joining()))
        .isEqualTo(json);
  }

  @Test
  void eventsThatKafkaDidNotTakeAreSentAgain() {
    table.commit("a");
    AtomicInteger sends = new AtomicInteger();
    service =
        newService(
            messages -> {
              if (!messages.isEmpty() && sends.incrementAndGet() == 2) {
                throw new TransientException("The broker is away.");
              }
              sent.send(messages);
            });

    poll();
    assertThat(publishedNames()).isEmpty();
    poll();

    assertThat(publishedNames()).hasSize(3).doesNotHaveDuplicates();
    assertThat(sends).as("a reminder, and all three files together twice").hasValue(3);
  }

  @Test
  void logThatLostRecordsAdmitsItOnceAndIsFilledAgain() {
    table.commit("a");
    poll();
    List<String> whole = publishedNames();
    sent.clear();

    service.noteLoss("The topic was deleted.");
    service.runDueWork();
    TimelineService restarted = newService(sent);
    sent.of(Message.class).forEach(restarted::recover);
    restarted.noteLoss("The topic was deleted.");
    restarted.runDueWork();

    assertThat(sent.of(TimelineGap.class))
        .singleElement()
        .isEqualTo(sent.of(TimelineMessage.class).get(0));
    assertThat(publishedNames()).isEqualTo(whole);
  }

  @Test
  void logThatBeginsInTheMiddleOfTheTimelineIsAGapAndIsFilledAgain() {
    table.commits(2, "a");
    poll();
    List<String> whole = publishedNames();
    TimelineService restarted = newService(sent);
    sent.of(InstantChanged.class).subList(3, 6).forEach(restarted::recover);
    sent.clear();

    restarted.runDueWork();

    assertThat(sent.of(TimelineGap.class))
        .singleElement()
        .matches(gap -> gap.reason().contains(whole.get(0)));
    assertThat(publishedNames()).isEqualTo(whole);
  }
}
