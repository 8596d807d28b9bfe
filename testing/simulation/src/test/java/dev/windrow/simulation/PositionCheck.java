package dev.windrow.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.codec.Json;
import dev.windrow.table.position.IngestNotes;
import dev.windrow.table.position.PositionReader;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.State;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * After each change, the table has the rows of exactly the records before the checkpoint that
 * completed last, and Windrow finds that checkpoint.
 */
final class PositionCheck implements Disk.Observer {
  private final World world;
  private final Tables faultless;
  private final List<Topic> topics;
  private final PositionReader positions = new PositionReader();
  private final Map<Integer, Long> offsets = new TreeMap<>();
  private int generation;
  private Optional<InstantFile> last = Optional.empty();

  /** {@code topics} gains an entry whenever the topic is recreated. */
  PositionCheck(World world, Tables faultless, List<Topic> topics) {
    this.world = world;
    this.faultless = faultless;
    this.topics = topics;
  }

  boolean hasRead(Topic topic) {
    return generation == topic.generation()
        && Topic.PARTITIONS.stream()
            .allMatch(
                partition -> offsets.getOrDefault(partition, 0L) == topic.endAt(Long.MAX_VALUE));
  }

  @Override
  public void changed(String path, boolean exists) {
    Optional<InstantFile> commit =
        world
            .instantFileAt(path)
            .filter(file -> file.state() == State.COMPLETED && file.action().writesData());
    try {
      if (commit.isPresent()) {
        if (exists) {
          follow(commit.get());
        } else if (commit.equals(last)) {
          world.note("table", "POSITION ARCHIVED", path);
        }
        requireFound(world.dice.chance(0.2) ? new PositionReader() : positions);
      }
      if (commit.isPresent() || path.endsWith(".parquet") || Logs.isLog(path)) {
        new RowCheck(world).checkFinishedFiles();
      }
    } catch (RuntimeException unreadable) {
      world.scheduler.fail(new AssertionError("A reader fails after " + path, unreadable));
    }
  }

  /** Hudi Streamer takes the active commit that began last. */
  void requireStreamerResumesAtThePosition() {
    world.reader.completedWrites().stream()
        .flatMap(file -> checkpointOf(file).stream())
        .reduce((earlier, later) -> later)
        .ifPresent(
            found ->
                world.scheduler.require(
                    found.equals(offsets),
                    "Hudi Streamer would resume elsewhere.",
                    found,
                    offsets));
  }

  private void follow(InstantFile file) {
    Optional<Map<Integer, Long>> checkpoint = checkpointOf(file);
    if (checkpoint.isEmpty()) {
      world.note(
          "table", file.action() == Action.REPLACE_COMMIT ? "REPLACECOMMIT" : "COMPACTED", file);
      return;
    }
    if (last.filter(earlier -> earlier.time().isAfter(file.time())).isPresent()) {
      world.note("table", "OVERTAKEN", file);
    }
    last = Optional.of(file);
    int read =
        Json.parseObject(world.reader.metadata(file).extra().get(IngestNotes.KEY).getBytes(UTF_8))
            .path("topicId")
            .asInt();
    world.scheduler.require(read >= generation, "A commit is from a deleted topic.", file);
    if (read > generation) {
      generation = read;
      offsets.clear();
    }
    for (int partition : Topic.PARTITIONS) {
      long from = offsets.getOrDefault(partition, 0L);
      long until = checkpoint.get().getOrDefault(partition, 0L);
      world.scheduler.require(until >= from, "An offset goes back.", file, offsets, checkpoint);
      LongStream.range(from, until)
          .filter(offset -> !Topic.isBad(offset))
          .mapToObj(offset -> topics.get(read).row(partition, offset))
          .forEach(row -> world.acknowledged.merge(row.key(), row.value(), Math::max));
    }
    offsets.putAll(checkpoint.get());
  }

  private Optional<Map<Integer, Long>> checkpointOf(InstantFile file) {
    String key =
        world.version.hasSecondLayout()
            ? "streamer.checkpoint.key.v2"
            : "deltastreamer.checkpoint.key";
    return Optional.ofNullable(world.reader.metadata(file).extra().get(key))
        .map(
            text ->
                Stream.of(text.split(",", -1))
                    .skip(1)
                    .map(part -> part.split(":", -1))
                    .collect(
                        toMap(pair -> Integer.valueOf(pair[0]), pair -> Long.valueOf(pair[1]))));
  }

  private void requireFound(PositionReader reader) {
    Table table = faultless.open(Disk.LOCATION);
    Map<Integer, Long> found = reader.read(table, table.readTimeline()).in(Topic.NAME).offsets();
    world.scheduler.require(
        found.equals(offsets), "Positions differ: found, committed.", found, offsets);
  }
}
