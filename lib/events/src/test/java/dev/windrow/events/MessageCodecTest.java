package dev.windrow.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantTime;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MessageCodecTest {
  private static final InstantTime TIME = new InstantTime("20240101000000000");
  private static final ByteBuffer BYTES = ByteBuffer.wrap(new byte[] {0, -1, 2});

  /** One of each, in the order of {@code messages-1.hex}. */
  static final List<Message> SAMPLES =
      List.of(
          new TimelineMessage.InstantChanged(
              "t",
              TIME,
              "commit",
              "completed",
              "f",
              9,
              true,
              1,
              2,
              3,
              4,
              BYTES,
              false,
              "",
              Link.NONE),
          new TimelineMessage.InstantRemoved("t", TIME, "f", true, 1, Link.NONE),
          new TimelineMessage.TimelineGap("t", "why", 1, TimelineMessage.GapKind.MISSED, Link.NONE),
          new PlanMessage.TableWatched("t", 1),
          new PlanMessage.PlanScheduled("t", TIME, "clustering", "why", 1, 2, 1L << 40, 4),
          new PlanMessage.PlanEnded(
              "t",
              TIME,
              PlanMessage.Ending.YIELDED,
              "why",
              1,
              2,
              3,
              4,
              5,
              "clustering",
              PlanMessage.GroupCounts.NONE),
          new RewriteTask("t", TIME, 1, 1L << 40),
          new ResultMessage.GroupProgress("t", TIME, 1, "e", 2, 3),
          new ResultMessage.GroupFinished(
              "t", TIME, 1, "a", "e", 2, 3, 4, List.of(new ResultMessage.FileStat("p", 5, 6, 7))),
          new ResultMessage.GroupFailed("t", TIME, 1, "a", "e", "why", true),
          new DeadLetter("topic", 1, 2, "why", BYTES));

  private static Stream<Class<?>> kindsOf(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(MessageCodecTest::kindsOf)
        : Stream.of(type);
  }

  @Test
  void everyKindOfMessageSurvivesTheWire() {
    List<Message> all = new ArrayList<>(SAMPLES);
    all.addAll(signedSamples());
    assertThat(all.stream().<Class<?>>map(Message::getClass))
        .hasSameElementsAs(kindsOf(Message.class).toList());
    assertThat(all).map(MessageCodec::encode).map(MessageCodec::decode).isEqualTo(all);
  }

  /** The events of {@code messages-4.hex}, signed with a key of 32 zeros. */
  private static List<TimelineMessage> signedSamples() {
    List<Message> events = new ArrayList<>(SAMPLES.subList(0, 3));
    events.add(new TimelineMessage.HistorySealed("t", 2, "d", 1, Link.NONE));
    List<TimelineMessage> signed = new ArrayList<>();
    Link head = Link.NONE;
    for (Message event : events) {
      signed.add(head.append((TimelineMessage) event, new SigningKey(new byte[32])));
      head = signed.get(signed.size() - 1).link();
    }
    return signed;
  }

  @Test
  void eventsStoredInFormatFourAreReadAndSignedAsTheyWere() throws IOException {
    try (InputStream stored = getClass().getResourceAsStream("messages-4.hex")) {
      assertThat(
              new String(stored.readAllBytes(), UTF_8)
                  .lines()
                  .map(HexFormat.of()::parseHex)
                  .map(MessageCodec::decode))
          .isEqualTo(signedSamples());
    }
  }

  @Test
  void messagesStoredInFormatOneAreRead() throws IOException {
    try (InputStream stored = getClass().getResourceAsStream("messages-1.hex")) {
      assertThat(
              new String(stored.readAllBytes(), UTF_8)
                  .lines()
                  .map(HexFormat.of()::parseHex)
                  .map(MessageCodec::decode))
          .isEqualTo(SAMPLES);
    }
  }

  @Test
  void messagesStoredInFormatTwoAreReadAndHashAsTheyDid() throws IOException {
    List<Message> expected = new ArrayList<>();
    Link head = Link.NONE;
    for (Message sample : SAMPLES.subList(0, 3)) {
      TimelineMessage event = head.append((TimelineMessage) sample);
      expected.add(event);
      head = event.link();
    }
    expected.add(
        new PlanMessage.PlanEnded(
            "t",
            TIME,
            PlanMessage.Ending.FAILED,
            "why",
            1,
            2,
            3,
            4,
            5,
            "compaction",
            PlanMessage.GroupCounts.NONE));
    try (InputStream stored = getClass().getResourceAsStream("messages-2.hex")) {
      assertThat(
              new String(stored.readAllBytes(), UTF_8)
                  .lines()
                  .map(HexFormat.of()::parseHex)
                  .map(MessageCodec::decode))
          .isEqualTo(expected);
    }
  }

  @Test
  void messageStoredInFormatThreeIsRead() throws IOException {
    Message partial =
        new PlanMessage.PlanEnded(
            "t",
            TIME,
            PlanMessage.Ending.COMPLETED,
            "why",
            1,
            2,
            3,
            4,
            5,
            "clustering",
            new PlanMessage.GroupCounts(6, 7, 1, 8));
    try (InputStream stored = getClass().getResourceAsStream("messages-3.hex")) {
      String hex = new String(stored.readAllBytes(), UTF_8).strip();
      assertThat(MessageCodec.decode(HexFormat.of().parseHex(hex))).isEqualTo(partial);
    }
  }

  @Test
  void messageCutAnywhereOrOfAnotherSchemaIsMalformed() {
    List<Message> samples = new ArrayList<>(SAMPLES);
    SAMPLES.subList(0, 3).forEach(event -> samples.add(Link.NONE.append((TimelineMessage) event)));
    samples.addAll(signedSamples());
    for (Message sample : samples) {
      byte[] whole = MessageCodec.encode(sample);
      for (int length = 0; length < whole.length; length++) {
        byte[] cut = Arrays.copyOf(whole, length);
        assertThatThrownBy(() -> MessageCodec.decode(cut)).isInstanceOf(MalformedException.class);
      }
      whole[5]++;
      assertThatThrownBy(() -> MessageCodec.decode(whole))
          .hasMessageContaining("unknown to this release");
    }
  }

  @Test
  void statsOfAHugeGroupFitADefaultBroker() {
    WriteStat file = new WriteStat(new FileGroupId("p".repeat(1000), "f"), "name", 1, 1, 1);
    ResultMessage.GroupFinished finished =
        ResultMessage.GroupFinished.of(
            new RewriteTask("t", TIME, 0, 0), "a", "e", Collections.nCopies(20_000, file));

    assertThat(MessageCodec.encode(finished).length).isLessThan(1_000_000);
    assertThat(finished.rows()).isEqualTo(20_000);
  }
}
