package dev.windrow.table.position;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * How far a table has read a topic.
 *
 * @param topicId Kafka's id of the topic, which Hudi Streamer does not store
 * @param offsets the next offset to read in each partition
 * @param leaderEpochs the leader epoch of the last record that was read, where it is known
 */
public record Position(
    String topic,
    Optional<String> topicId,
    Map<Integer, Long> offsets,
    Map<Integer, Integer> leaderEpochs) {
  public Position {
    offsets = Collections.unmodifiableMap(new TreeMap<>(offsets));
    leaderEpochs = Collections.unmodifiableMap(new TreeMap<>(leaderEpochs));
  }

  /** The position of a table that has read nothing. */
  public static Position none(String topic) {
    return new Position(topic, Optional.empty(), Map.of(), Map.of());
  }

  public OptionalLong offset(int partition) {
    Long offset = offsets.get(partition);
    return offset == null ? OptionalLong.empty() : OptionalLong.of(offset);
  }

  /** Says why a commit cannot follow this position, if it cannot. */
  public Optional<String> objectionTo(Progress progress) {
    if (topicId.filter(id -> !id.equals(progress.topicId())).isPresent()) {
      return Optional.of(
          "the table has read the topic %s of id %s, and these records are from the id %s"
              .formatted(topic, topicId.get(), progress.topicId()));
    }
    return progress.ranges().stream()
        .filter(range -> !range.from().equals(offset(range.partition())))
        .findFirst()
        .map(
            range ->
                "the table has %s for %s-%d, and these records follow %s"
                    .formatted(
                        describe(offset(range.partition())),
                        topic,
                        range.partition(),
                        describe(range.from())));
  }

  /** The position after a commit. The partitions that the commit does not name stay as they are. */
  Position after(Progress progress) {
    Map<Integer, Long> next = new TreeMap<>(offsets);
    progress.ranges().forEach(range -> next.put(range.partition(), range.until()));
    Map<Integer, Integer> epochs = new TreeMap<>(movedTo(next).leaderEpochs);
    progress
        .ranges()
        .forEach(
            range -> range.leaderEpoch().ifPresent(epoch -> epochs.put(range.partition(), epoch)));
    return new Position(topic, Optional.of(progress.topicId()), next, epochs);
  }

  /** The same topic at other offsets. An epoch belongs to its offset, and goes when that moves. */
  Position movedTo(Map<Integer, Long> others) {
    Map<Integer, Integer> epochs = new TreeMap<>(leaderEpochs);
    epochs
        .keySet()
        .removeIf(partition -> !Objects.equals(offsets.get(partition), others.get(partition)));
    return new Position(topic, topicId, others, epochs);
  }

  private static String describe(OptionalLong offset) {
    return offset.isPresent() ? "offset " + offset.getAsLong() : "no offset";
  }
}
