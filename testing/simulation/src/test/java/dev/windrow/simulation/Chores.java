package dev.windrow.simulation;

import dev.windrow.embedded.TableServiceRunner;
import dev.windrow.services.archival.Archiver;
import dev.windrow.services.cleaning.Retention;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.testkit.Savepoints;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Runs {@code windrow clean} and {@code windrow archive} beside the services, and models what
 * Hudi's users and writers do that bears on both: savepoints, and compacting the metadata table.
 */
final class Chores {
  private final World world;
  private final HudiTimeline hudi;
  private final HousekeepingCheck check;
  private int commands;
  private int underWay;

  Chores(World world, HudiTimeline hudi) {
    this.world = world;
    this.hudi = hudi;
    this.check = new HousekeepingCheck(world);
  }

  HousekeepingCheck check() {
    return check;
  }

  void start(Tables faultless, int stormMillis) {
    if (!world.housekeeping.isWindrows()) {
      return;
    }
    Dice dice = world.dice;
    if (world.version.hasSecondLayout() && !world.weather.lacksAtomicCreate() && dice.chance(0.5)) {
      fillHistory(faultless.with(Map.of("hoodie.keep.max.commits", "1")).open(Disk.LOCATION));
    }
    keepCompacting();
    scatter(
        dice.between(0, 12),
        stormMillis,
        () ->
            command(
                "archive",
                tables -> new Archiver(tables.open(Disk.LOCATION)).run(Duration.ofSeconds(8))));
    scatter(
        world.housekeeping.cleans() ? dice.between(0, 8) : 0,
        stormMillis,
        () ->
            command("clean", tables -> new TableServiceRunner(tables.open(Disk.LOCATION)).clean()));
    scatter(dice.chance(0.3) ? 1 : 0, stormMillis, () -> hudi.locked(true, this::savepoint));
  }

  /**
   * Archives nine times without faults, so that the next archival merges a level of the history.
   */
  private void fillHistory(Table table) {
    for (int round = 0; round < 9; round++) {
      new Write(world, hudi, world.dice.oneOf(World.PARTITIONS), Write.Style.INSERT, () -> {})
          .runAtOnce();
      compactMetadataTable();
      new Archiver(table).run(Duration.ZERO);
    }
  }

  Optional<String> whyNotAtRest(Table table) {
    if (!world.housekeeping.isWindrows() || world.weather.lacksAtomicCreate()) {
      return Optional.empty();
    }
    if (underWay > 0) {
      return Optional.of("a command or a savepoint has not ended");
    }
    if (new Archiver(table).isDue(table.readTimeline())) {
      return Optional.of("archival is due");
    }
    if (world.housekeeping.cleans()
        && Retention.from(world.settings).policy() == Retention.Policy.KEEP_LATEST_FILE_VERSIONS
        && world.reader.versions().size() > world.reader.live().size()) {
      return Optional.of("old files are not cleaned");
    }
    return check.missingFromTheLog().map("the event log lacks %s"::formatted);
  }

  private void scatter(int times, int millis, Runnable event) {
    for (int time = 0; time < times; time++) {
      world.scheduler.after(world.dice.between(0, millis), event);
    }
  }

  private void command(String name, Consumer<Tables> work) {
    Actor actor = new Actor(world, name + commands++, silent -> {});
    underWay++;
    actor.run(() -> work.accept(actor.tables()));
    underWay--;
  }

  void keepCompacting() {
    compactMetadataTable();
    world.scheduler.after(world.dice.between(300, 4_000), this::keepCompacting);
  }

  /** As in Hudi, a compaction covers nothing from the first pending instant on. */
  void compactMetadataTable() {
    InstantTime time =
        world.reader.pending().stream().map(InstantFile::time).findFirst().orElseGet(hudi::newTime);
    String folder = HousekeepingCheck.METADATA_TABLE + "/" + world.timelineFolder();
    if (check.compactedAt(time)) {
      world.disk.deleteTree(folder);
      world.disk.createIfAbsent(folder + "/" + time + ".commit", new byte[0]);
    }
  }

  /** Saves the latest commit for a while. */
  private void savepoint() {
    // The manual asks for no savepoint while a clean is deleting.
    if (world.reader.pending().stream()
        .anyMatch(
            file ->
                file.action() == Action.CLEAN && world.reader.has(file.time(), State.INFLIGHT))) {
      return;
    }
    List<InstantFile> writes = world.reader.completedWrites();
    InstantTime saved = writes.get(writes.size() - 1).time();
    List<String> files = world.reader.live().stream().map(Reader.Version::path).toList();
    InstantFile savepoint =
        InstantFile.completed(
            saved,
            Action.SAVEPOINT,
            Optional.of(hudi.newTime()).filter(time -> world.version.hasSecondLayout()));
    world.note("hudi", "SAVEPOINT", saved);
    hudi.put(savepoint, Savepoints.of(files));
    check.spare(
        Stream.concat(files.stream(), Stream.of(world.pathOf(writes.get(writes.size() - 1))))
            .toList());
    underWay++;
    world.scheduler.after(
        world.dice.between(5_000, 30_000),
        () -> {
          check.spare(List.of());
          world.disk.delete(world.pathOf(savepoint));
          underWay--;
        });
  }
}
