package dev.windrow.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.windrow.client.write.PositionConflictException;
import dev.windrow.table.Numbers;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.position.Position;
import dev.windrow.table.position.UnusablePositionException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares the table's position with what the topic holds, and passes no gap without leave. */
record Resumer(IngestContext context, GroupMember member) {
  private static final Logger LOG = LoggerFactory.getLogger(Resumer.class);

  /** Moves the consumer to where the table stands in these partitions. */
  Resumption resume(SortedSet<Integer> own) {
    Position stored;
    try {
      stored = context.table.position();
    } catch (UnusablePositionException other) {
      TopicState topic = context.topic.describe();
      stored =
          restart(
              topic,
              String.valueOf(other.getMessage()),
              context.settings.get(IngestSettings.START));
    }
    // The topic is read second, so that another worker's commit cannot look like a truncation.
    TopicState topic = context.topic.describe();
    context.meters.topic = topic;
    if (stored.topicId().filter(id -> !id.equals(topic.id())).isPresent()) {
      stored =
          restart(
              topic,
              "The topic %s was deleted and made again. The table has read the one of id %s up to the offsets %s, and any later records of that are lost."
                  .formatted(topic.name(), stored.topicId().orElseThrow(), stored.offsets()),
              Instant.MIN);
    }
    if (!topic.partitions().keySet().containsAll(own)) {
      throw new TransientException(
          "The broker does not know all partitions of %s yet.".formatted(topic.name()));
    }
    Resumption start =
        stored.offsets().isEmpty() ? begin(topic, stored, own) : goOn(topic, stored, own);
    context.meters.stored = Map.copyOf(start.offsets());
    return start;
  }

  private Resumption begin(TopicState topic, Position none, SortedSet<Integer> own) {
    Instant time = context.settings.get(IngestSettings.START);
    Map<Integer, Long> starts = context.topic.offsetsAt(time, topic);
    Map<Integer, OffsetAndMetadata> offsets = new TreeMap<>();
    own.forEach(
        partition ->
            offsets.put(partition, new OffsetAndMetadata(requireNonNull(starts.get(partition)))));
    member.seek(offsets);
    // "Latest" would be later after a crash, and of two first commits one would be refused.
    boolean needsCommit =
        !own.isEmpty() && (!time.equals(Instant.MIN) || own.size() < starts.size());
    return new Resumption(topic, none, offsets, starts, List.of(), needsCommit);
  }

  private Resumption goOn(TopicState topic, Position stored, SortedSet<Integer> own) {
    requirePartitions(topic, stored);
    Map<Integer, OffsetAndMetadata> offsets = new TreeMap<>();
    for (int partition : own) {
      Optional<Integer> epoch = Optional.ofNullable(stored.leaderEpochs().get(partition));
      offsets.put(partition, new OffsetAndMetadata(stored.offset(partition).orElse(0), epoch, ""));
    }
    List<OffsetLoss> all = OffsetLoss.between(stored, topic, member.seek(offsets));
    List<String> names = context.settings.get(IngestSettings.ACCEPTED_LOSSES);
    List<OffsetLoss> accepted = new ArrayList<>();
    for (OffsetLoss loss : all) {
      if (own.contains(loss.partition())) {
        accepted.add(loss.acceptedBy(names).orElseThrow(() -> stopAt(all)));
      }
    }
    if (!accepted.isEmpty()) {
      accepted.forEach(
          loss -> offsets.put(loss.partition(), new OffsetAndMetadata(loss.available())));
      member.seek(offsets);
    }
    return new Resumption(topic, stored, offsets, Map.of(), accepted, !accepted.isEmpty());
  }

  /** A topic never loses a partition, so this shows a new topic where no id was stored. */
  private void requirePartitions(TopicState topic, Position stored) {
    if (!topic.partitions().keySet().containsAll(stored.offsets().keySet())) {
      String problem =
          "The table has the offsets %s of the topic %s, which has only %s."
              .formatted(
                  stored.offsets(),
                  topic.name(),
                  Numbers.count(topic.partitions().size(), "partition"));
      if (stored.topicId().isEmpty()) {
        restart(topic, problem + " It was deleted and made again.", Instant.MIN);
      }
      throw new TransientException(problem);
    }
  }

  private WindrowException stopAt(List<OffsetLoss> losses) {
    return new WindrowException(
        "Ingestion into %s has stopped, because %s. %s"
            .formatted(
                context.table.location(),
                losses.stream().map(OffsetLoss::describe).collect(joining("; ")),
                wayOn(
                    "go on from what the topic has",
                    losses.stream().map(OffsetLoss::name).collect(joining(",")))));
  }

  /** Gives up the stored position for one in this topic, if the user has named the topic's id. */
  private Position restart(TopicState topic, String problem, Instant time) {
    if (!context.settings.get(IngestSettings.ACCEPTED_LOSSES).contains(topic.id())) {
      throw new WindrowException(
          problem
              + " "
              + wayOn("keep the rows and begin anew in the present " + topic.name(), topic.id()));
    }
    try {
      context.table.restart(topic.id(), context.topic.offsetsAt(time, topic), problem);
      context.meters.committed.increment();
      LOG.warn("Passed an accepted loss. {}", problem);
    } catch (PositionConflictException done) {
      LOG.debug("Another worker was quicker.", done);
    }
    return context.table.position();
  }

  private static String wayOn(String effect, String name) {
    return "To %s, start again with --accept-loss %s or the setting %s. It passes this loss alone, and the table records it."
        .formatted(effect, name, IngestSettings.ACCEPTED_LOSSES.key());
  }
}
