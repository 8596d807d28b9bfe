package dev.windrow.simulation;

import static java.util.stream.Collectors.toMap;

import dev.windrow.client.WriteConflictException;
import dev.windrow.client.input.Input;
import dev.windrow.client.input.InputReader;
import dev.windrow.client.input.InputRequirements;
import dev.windrow.client.write.IngestMode;
import dev.windrow.client.write.IngestTable;
import dev.windrow.client.write.IngestWrite;
import dev.windrow.client.write.PositionConflictException;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.WindrowException;
import dev.windrow.table.position.OffsetRange;
import dev.windrow.table.position.Position;
import dev.windrow.table.position.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.avro.generic.GenericRecord;

/** One process that ingests some partitions of the topic, through the real client. */
final class Ingester {
  private final World world;
  private final Supplier<Topic> topic;
  private final List<Integer> partitions;
  private final Actor actor;
  private boolean isReplaced;
  private boolean hasEnded;

  /** {@code onSilence} hears once that the process has died or has been paused. */
  Ingester(
      World world,
      String name,
      Supplier<Topic> topic,
      List<Integer> partitions,
      Runnable onSilence) {
    this.world = world;
    this.topic = topic;
    this.partitions = partitions;
    this.actor =
        new Actor(
            world,
            name,
            silent -> {
              if (!isReplaced) {
                isReplaced = true;
                onSilence.run();
              }
            });
  }

  boolean hasEnded() {
    return hasEnded;
  }

  /** Starts from the stored position, and again after each failure. */
  void run() {
    actor.run(
        () -> {
          try {
            ingest(topic.get());
            hasEnded = true;
          } catch (PositionConflictException refused) {
            world.note(actor, "POSITION REFUSED", refused.getMessage());
          } catch (WriteConflictException conflict) {
            world.note(actor, "WRITE CONFLICT", conflict.getMessage());
          }
        });
    hasEnded |= isReplaced;
    if (!hasEnded) {
      world.scheduler.after(world.dice.between(100, 1500), this::run);
    }
  }

  private void ingest(Topic source) {
    IngestTable table =
        new IngestTable(
            actor.tables(),
            Disk.LOCATION,
            new ClientServices(),
            Topic.NAME,
            source.repeatsKeys() ? IngestMode.UPSERT : IngestMode.APPEND);
    Position position = table.position();
    if (position.topicId().filter(id -> Integer.parseInt(id) < source.generation()).isPresent()) {
      table.restart(
          source.id(),
          Topic.PARTITIONS.stream().collect(toMap(partition -> partition, partition -> 0L)),
          "recreated");
      position = table.position();
    }
    Map<Integer, Long> stored = new TreeMap<>(position.offsets());
    stored.keySet().retainAll(partitions);
    // A paused process does not know at once that it has been replaced.
    while (!isReplaced || world.dice.chance(0.5)) {
      if (!source.equals(topic.get()) && world.dice.chance(0.5)) {
        throw new WindrowException("The topic has been recreated.");
      }
      long now = world.scheduler.now();
      if (partitions.stream()
          .anyMatch(partition -> stored.getOrDefault(partition, 0L) < source.endAt(now))) {
        commit(table, source, stored);
      } else if (now > IngestSimulation.STORM_MILLIS && source.equals(topic.get())) {
        table.rollBackFailedWrites();
        if (world.reader.pending().isEmpty()) {
          table.restateForStreamer();
          return;
        }
      }
      actor.sleep(Duration.ofMillis(world.dice.between(0, 2500)));
    }
  }

  private void commit(IngestTable table, Topic source, Map<Integer, Long> stored) {
    Map<Integer, Long> next = new TreeMap<>();
    partitions.forEach(partition -> next.put(partition, stored.getOrDefault(partition, 0L)));
    try (IngestWrite write = table.begin(Topic.SCHEMA, next)) {
      for (int polls = world.dice.between(1, 3); polls > 0; polls--) {
        add(world, write, poll(source, next));
        actor.sleep(Duration.ofMillis(world.dice.between(0, 1500)));
      }
      Progress progress =
          Progress.of(
              source.id(),
              partitions.stream()
                  .map(
                      partition ->
                          new OffsetRange(
                              partition,
                              stored.containsKey(partition)
                                  ? OptionalLong.of(stored.get(partition))
                                  : OptionalLong.empty(),
                              next.get(partition)))
                  .toList());
      try {
        write.commit(progress);
      } catch (WriteConflictException conflict) {
        if (!write.canCommit()) {
          throw conflict;
        }
        world.note(actor, "WRITE CONFLICT", conflict.getMessage());
        write.commit(progress);
      }
    }
    stored.putAll(next);
  }

  private List<GenericRecord> poll(Topic source, Map<Integer, Long> next) {
    List<GenericRecord> records = new ArrayList<>();
    next.replaceAll(
        (partition, from) -> {
          long until =
              Math.max(
                  from,
                  Math.min(from + world.dice.between(0, 4), source.endAt(world.scheduler.now())));
          LongStream.range(from, until)
              .forEach(offset -> records.add(source.record(partition, offset)));
          return until;
        });
    return records;
  }

  static void add(World world, IngestWrite write, List<GenericRecord> records) {
    try (RewriteThreads workers = new RewriteThreads(1);
        InputReader reader =
            InputReader.open(
                List.of(Input.records(records)),
                InputRequirements.wholeRows(Topic.SCHEMA, List.of()),
                world.settings,
                workers)) {
      reader.forEachBatch(write::add);
    }
  }
}
