package dev.windrow.simulation;

import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.RollbackCodec;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Holds each change against what the operator has asked for. Readers see the rows of the writes
 * that stand, except during a restore, when Windrow's reads refuse and nothing else completes.
 */
final class UndoCheck implements Disk.Observer {
  /** When a pending instant appeared, and the process that made it. */
  private record Start(long time, Optional<Actor> author) {}

  private final World world;
  private final Reader reader;
  private final Tables faultless;
  private final Ledger ledger;
  private final Optional<Topic> topic;
  private final Map<InstantTime, Start> starts = new HashMap<>();
  private final Set<InstantTime> abandoned = new HashSet<>();
  private final Map<Actor, InstantTime> restores = new HashMap<>();
  private final Map<Actor, InstantTime> rollbacks = new HashMap<>();
  private final Map<InstantTime, InstantTime> savepointsByRestore = new HashMap<>();
  private final List<Map<String, Long>> states = new ArrayList<>(List.of(Map.of()));

  /**
   * The table must hold the topic's records before its stored offsets, or else the ledger's rows.
   */
  UndoCheck(World world, Ledger ledger, Optional<Topic> topic) {
    this.world = world;
    this.reader = world.reader;
    this.faultless = world.faultless();
    this.ledger = ledger;
    this.topic = topic;
  }

  void restore(Actor actor, InstantTime savepoint) {
    restores.put(actor, savepoint);
    ClientServices.clientOf(actor.tables()).restore(savepoint.text());
  }

  void rollBack(Actor actor, InstantTime write) {
    rollbacks.put(actor, write);
    ClientServices.clientOf(actor.tables()).rollback(write.text());
    require(reader.filesOf(write).isEmpty(), "A rollback returned, and left its write.", write);
  }

  /** A read gives rows that the table had at some moment of it, or fails. */
  void read(Actor actor) {
    int first = states.size() - 1;
    Map<String, Long> rows = ClientServices.read(world, actor.tables());
    world.note(actor, "READ", rows.size());
    require(
        states.subList(first, states.size()).contains(rows),
        "A read gave rows that the table never had.",
        rows);
  }

  /** The savepoint that a pending restore goes back to. */
  Optional<InstantTime> restoring() {
    return reader.pending().stream()
        .filter(file -> file.action() == Action.RESTORE)
        .findFirst()
        .map(file -> savepointsByRestore.get(file.time()));
  }

  @Override
  public void changed(String path, boolean exists) {
    Optional<InstantFile> instant = world.instantFileAt(path);
    try {
      instant.ifPresent(exists ? this::appeared : this::left);
      boolean isVisible =
          instant
              .filter(file -> file.state() == State.COMPLETED || file.action() == Action.RESTORE)
              .isPresent();
      if (restoring().isPresent()) {
        if (isVisible) {
          requireReadsRefuse();
        }
      } else if (isVisible) {
        checkRows();
      } else if (path.endsWith(".parquet") || Logs.isLog(path)) {
        new RowCheck(world).checkFinishedFiles();
      }
    } catch (RuntimeException unreadable) {
      world.scheduler.fail(new AssertionError("A reader fails after " + path, unreadable));
    }
  }

  private void checkRows() {
    Map<String, Long> rows =
        topic.map(source -> source.rowsBeforePosition(world)).orElseGet(ledger::rows);
    if (!rows.equals(world.acknowledged)) {
      world.acknowledged.clear();
      world.acknowledged.putAll(rows);
      states.add(rows);
    }
    if (reader.pending().stream().noneMatch(file -> file.action() == Action.ROLLBACK)) {
      reader
          .live()
          .forEach(
              base ->
                  world
                      .logs
                      .uncancelledIn(base)
                      .forEach(
                          write ->
                              require(
                                  false, "An undone write's blocks are not cancelled.", write)));
    }
    RowCheck check = new RowCheck(world);
    check.checkFinishedFiles();
    check.requireListed(
        reader.live().stream().filter(file -> world.logs.hasCompleted(file.instant())).toList());
  }

  /** For a table on which nothing is under way. */
  void checkAtRest() {
    checkRows();
    Map<String, Long> rows = ClientServices.read(world, faultless);
    world.scheduler.require(
        rows.equals(world.acknowledged), "Windrow reads other rows.", rows, world.acknowledged);
    world
        .listing
        .listed()
        .forEach(
            path ->
                require(
                    world.disk.exists(path),
                    "The metadata table lists a file that is gone.",
                    path));
  }

  /** A file that belongs to no standing write. A log of version 6 is named after its slice. */
  Optional<String> strayFile() {
    return Stream.concat(
            reader.versions().stream()
                .filter(file -> ledger.find(file.instant()).isEmpty())
                .map(Reader.Version::path),
            world.logs.all().stream()
                .filter(
                    log -> world.version.hasSecondLayout() && ledger.find(log.named()).isEmpty())
                .map(Logs.Log::path))
        .findFirst();
  }

  private void appeared(InstantFile file) {
    Start start =
        starts.computeIfAbsent(
            file.time(), first -> new Start(world.scheduler.now(), world.author));
    if (file.action() == Action.RESTORE) {
      followRestore(file);
    } else if (file.action() == Action.ROLLBACK) {
      if (file.state() == State.REQUESTED) {
        InstantTime target =
            RollbackCodec.decodePlan(file.time(), world.disk.content(world.pathOf(file)).bytes)
                .orElseThrow()
                .target();
        if (world.author.filter(rollbacks::containsKey).isPresent()) {
          requireNotAlive(target);
        }
        require(
            restoring().isEmpty() || !reader.allPendingPlans().containsKey(target),
            "A plan was rolled back during a restore.",
            target);
        abandoned.add(target);
      }
    } else {
      require(restoring().isEmpty(), "The table was not left alone during a restore.", file);
      if (file.state() == State.COMPLETED && file.action().writesData()) {
        world.note("table", reader.metadata(file).operation(), file);
        ledger.completed(file, start.time());
      }
    }
  }

  private void followRestore(InstantFile file) {
    if (file.state() == State.REQUESTED) {
      savepointsByRestore.put(file.time(), restores.get(world.author.orElseThrow()));
      faultless
          .open(Disk.LOCATION)
          .readTimeline()
          .pendingChanges()
          .forEach(write -> requireNotAlive(write.time()));
    } else if (file.state() == State.COMPLETED) {
      world.note("table", "RESTORED", file);
      Ledger.Entry saved = ledger.find(savepointsByRestore.get(file.time())).orElseThrow();
      for (Ledger.Entry write : ledger.standing()) {
        require(write.began() <= saved.completed(), "A restore left a later write.", write.time());
      }
      // On version 6, logs of the saved state can be named after a pending compaction.
      for (InstantFile pending : reader.pending()) {
        require(
            pending.action() == Action.SAVEPOINT
                || (!world.version.hasSecondLayout()
                    && (pending.action() == Action.COMPACTION
                        || pending.action() == Action.ROLLBACK)),
            "A restore left something pending.",
            pending);
      }
    }
  }

  /**
   * A write that is younger than the limit for silence may be alive, even if its process is not.
   */
  private void requireNotAlive(InstantTime write) {
    Start start = starts.get(write);
    require(
        start == null
            || reader.has(write, State.COMPLETED)
            || abandoned.contains(write)
            || world.scheduler.now() - start.time() >= World.STALLED_MILLIS,
        "A write that may be alive is undone.",
        write);
  }

  private void left(InstantFile file) {
    if (file.state() != State.COMPLETED || !file.action().writesData()) {
      return;
    }
    if (faultless.open(Disk.LOCATION).archive().hasWrite(file.time())) {
      world.note("table", "ARCHIVED", file);
      return;
    }
    Ledger.Entry write = ledger.find(file.time()).orElseThrow();
    Optional<Ledger.Entry> saved = restoring().flatMap(ledger::find);
    world.note("table", saved.isPresent() ? "RESTORED AWAY" : "ROLLED BACK", file);
    require(
        saved
            .map(kept -> !write.equals(kept) && write.completed() >= kept.began())
            .orElse(rollbacks.containsValue(file.time())),
        "A write went that nobody asked to undo.",
        file);
    require(
        reader.filesOf(file.time()).stream().noneMatch(other -> other.action() == Action.SAVEPOINT),
        "A saved write went.",
        file);
    ledger.undo(file.time());
  }

  private void requireReadsRefuse() {
    try {
      require(false, "Windrow reads during a restore.", ClientServices.read(world, faultless));
    } catch (WindrowException refusal) {
      require(
          refusal.getMessage().contains("restore"), "A read does not name the restore.", refusal);
    }
  }

  private void require(boolean holds, String violation, Object detail) {
    world.scheduler.require(holds, violation, detail);
  }
}
