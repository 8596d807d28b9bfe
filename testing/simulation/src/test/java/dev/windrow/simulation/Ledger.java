package dev.windrow.simulation;

import static java.util.stream.Collectors.toSet;

import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The writes that stand, in the order in which they completed, and so the rows that readers must
 * see.
 */
final class Ledger {
  /**
   * A completed write, with the simulation's times.
   *
   * @param partitions those whose rows it changed, which for a service's write are none
   */
  record Entry(
      InstantTime time,
      long began,
      long completed,
      Set<String> partitions,
      Consumer<Map<String, Long>> effect) {}

  private final World world;
  private final Map<Actor, RowChange> intentions = new HashMap<>();
  private final Map<InstantTime, Entry> standing = new LinkedHashMap<>();

  Ledger(World world) {
    this.world = world;
  }

  /** Has a process make a change, which counts from the moment that its commit appears. */
  void write(Actor actor, RowChange change) {
    intentions.put(actor, change);
    change.write().accept(ClientServices.clientOf(actor.tables()));
  }

  void completed(InstantFile file, long began) {
    CommitMetadata commit = world.reader.metadata(file);
    Optional<RowChange> change =
        world.author.map(intentions::get).filter(any -> !commit.isService());
    Set<String> partitions =
        Stream.concat(
                commit.writeStats().stream().map(WriteStat::group), commit.replaced().stream())
            .filter(group -> change.isPresent())
            .map(FileGroupId::partition)
            .collect(toSet());
    for (Entry other : standing.values()) {
      world.scheduler.require(
          commit.replaced().isEmpty()
              || other.completed() < began
              || Collections.disjoint(partitions, other.partitions()),
          "A write was replaced that completed meanwhile.",
          file,
          other.time());
    }
    standing.put(
        file.time(),
        new Entry(
            file.time(),
            began,
            world.scheduler.now(),
            partitions,
            change.map(RowChange::effect).orElse(rows -> {})));
  }

  void undo(InstantTime write) {
    standing.remove(write);

    world.logs.forget(write);
  }

  Optional<Entry> find(InstantTime write) {
    return Optional.ofNullable(standing.get(write));
  }

  List<Entry> standing() {
    return List.copyOf(standing.values());
  }

  Map<String, Long> rows() {
    Map<String, Long> rows = new TreeMap<>();
    standing.values().forEach(entry -> entry.effect().accept(rows));
    return rows;
  }
}
