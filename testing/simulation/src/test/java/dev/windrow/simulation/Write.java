package dev.windrow.simulation;

import dev.windrow.rewrite.BaseFileWriter;
import dev.windrow.rewrite.FileShape;
import dev.windrow.rewrite.MetaColumnValues;
import dev.windrow.rewrite.OutputFile;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.WrittenFile;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.record.RecordShredder;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.Lineage;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.view.BaseFile;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecordBuilder;

/** One write by a model of Hudi, step by step, with real Parquet and log files. */
final class Write {
  /** How a write treats pending plans. Each is safe only through some check of Windrow's. */
  enum Style {
    /** Adds a file group. */
    INSERT,
    /** Begins without the lock, keeps off planned files, and checks for conflicts to commit. */
    OPTIMISTIC,
    /** Keeps off the plans that it saw as it began, and checks nothing later. */
    TRUSTING,
    /** Ignores plans, names its file group as it begins, and checks nothing later. */
    ANNOUNCING,
    /** Has the settings of {@code doctor}: ignores plans, and must never fail for one. */
    PREFERRED,
    /** The same, but names nothing until it completes. */
    SILENT,
    /** Like a trusting write, but its inflight file shows only inserts, as Spark's does. */
    PACKING,
    /** Replaces the partition, and names the old files only as it completes. */
    OVERWRITE
  }

  private final World world;
  private final HudiTimeline hudi;
  private final String partition;
  private final Style style;
  private final Runnable onEnd;
  private final Action action;
  private final Map<String, Long> rows = new TreeMap<>();
  private List<Reader.Version> old = List.of();
  private final Map<String, Long> before = new TreeMap<>();
  private final Set<String> oldKeys = new HashSet<>();
  private Set<InstantTime> plansAtStart = Set.of();

  /** Whether it found no bucket that it may touch. */
  private boolean isTurnedAway;

  private InstantTime time;
  private WriteStat written;
  private FileGroupId group;
  private Optional<String> logPath = Optional.empty();

  Write(World world, HudiTimeline hudi, String partition, Style style, Runnable onEnd) {
    this.world = world;
    this.hudi = hudi;
    this.partition = partition;
    this.style = style;
    this.onEnd =
        () -> {
          if (isPreferred()) {
            new Heartbeat(world.disk, time).stop();
          }
          onEnd.run();
        };
    this.action =
        style == Style.OVERWRITE
            ? Action.REPLACE_COMMIT
            : world.isMergeOnRead ? Action.DELTA_COMMIT : Action.COMMIT;
  }

  /** All steps with nobody else in between. */
  void runAtOnce() {
    request();
    chooseFiles();
    goInflight();
    writeFile();
    commit();
  }

  void start() {
    if (reliesOnLock()) {
      hudi.locked(true, this::beginLocked);
    } else if (isPreferred()) {
      time = hudi.newTime();
      world.note("hudi", "takes", time);
      int longest = world.requestLagMillis * 9 / 10;
      world.scheduler.after(
          world.dice.chance(0.6) ? longest : world.dice.between(0, longest), this::beginLate);
    } else {
      request();
      chooseFilesLater();
    }
  }

  /** Hudi takes its time a while before it requests the instant. */
  private void beginLate() {
    if (world.writers.mayBegin(time)) {
      new Heartbeat(world.disk, time).beat();
      publishRequest();
      chooseFilesLater();
    } else {
      onEnd.run();
    }
  }

  private void chooseFilesLater() {
    later(
        () -> {
          chooseFiles();
          later(this::proceed);
        });
  }

  private boolean isPreferred() {
    return style == Style.PREFERRED || style == Style.SILENT;
  }

  private boolean reliesOnLock() {
    return style != Style.INSERT && style != Style.OPTIMISTIC && !isPreferred();
  }

  private void beginLocked() {
    request();
    chooseFiles();
    if (style == Style.ANNOUNCING) {
      proceed();
    } else {
      later(this::proceed);
    }
  }

  private void proceed() {
    if (isTurnedAway) {
      hudi.locked(false, unlessRolledBack(this::abort));
      return;
    }
    goInflight();
    if (isNamedAfterPlanOfDamagedSlice() && world.dice.chance(0.6)) {
      world.scheduler.after(
          world.dice.between(5_000, 20_000), unlessRolledBack(this::writeAndCommit));
    } else {
      later(this::writeAndCommit);
    }
  }

  /** Such a log hides the slice if it appears only after the plan has completed without it. */
  private boolean isNamedAfterPlanOfDamagedSlice() {
    return !world.version.namesLogsByOwnInstant()
        && world.damage.afflicts(group)
        && world.reader.pendingCompactionOf(group).isPresent();
  }

  private void writeAndCommit() {
    writeFile();
    if (world.dice.chance(0.04)) {
      world.note("hudi", "WRITER DIES", time);
      world.scheduler.after(
          world.dice.between(5_000, 45_000),
          () -> hudi.locked(false, unlessRolledBack(this::abort)));
    } else {
      later(() -> hudi.locked(reliesOnLock(), unlessRolledBack(this::commit)));
    }
  }

  private void later(Runnable step) {
    world.scheduler.after(
        world.dice.between(0, world.dice.chance(0.15) ? 9_000 : 800), unlessRolledBack(step));
  }

  /** Windrow's cleaner may have taken the writer for dead. */
  private Runnable unlessRolledBack(Runnable step) {
    return () ->
        (world.reader.filesOf(time).isEmpty() || world.reader.hasRollbackOf(time) ? onEnd : step)
            .run();
  }

  private void request() {
    time = hudi.newTime();
    publishRequest();
  }

  private void publishRequest() {
    if (world.damage.hasStruck() && !world.version.hasSecondLayout()) {
      // A pause just before the rename that drops a damaged slice is a documented risk.
      hudi.discardDrafts();
    }
    hudi.put(InstantFile.requested(time, action), new byte[0]);
  }

  /** An update that finds no file it may touch is an insert. */
  private void chooseFiles() {
    plansAtStart = world.reader.allPendingPlans().keySet();
    List<Reader.Version> live = world.reader.liveIn(partition);
    List<Reader.Version> allowed =
        live.stream()
            .filter(
                file ->
                    style == Style.ANNOUNCING
                        || isPreferred()
                        || !world.reader.isPlanned(file.group()))
            .filter(file -> file.instant().isBefore(time))
            .toList();
    group = new FileGroupId(partition, world.dice.uuid() + "-0");
    Optional<FileGroupId> emptyBucket =
        world.hasRings ? world.rings.emptyBucket(partition) : Optional.empty();
    group = emptyBucket.orElse(group);
    boolean inserts = world.hasRings ? emptyBucket.isPresent() : style == Style.INSERT;
    isTurnedAway = world.hasRings && !inserts && allowed.isEmpty();
    if (style == Style.OVERWRITE) {
      old = live;
    } else if (!inserts && !allowed.isEmpty()) {
      old =
          List.of(
              allowed.stream()
                  .filter(file -> world.damage.afflicts(file.group()))
                  .findFirst()
                  .filter(damaged -> world.dice.chance(0.5))
                  .orElseGet(() -> world.dice.oneOf(allowed)));
      group = old.get(0).group();
      world.logs.rowsOf(old.get(0)).forEach(row -> rows.put(row.key(), row.value()));
      before.putAll(rows);
      logPath =
          Optional.of(old.get(0))
              .filter(base -> world.isMergeOnRead)
              .map(base -> world.logs.nextPath(base, time));
      // One row is updated and one replaced, so that no count of rows can tell the versions apart.
      if (!rows.isEmpty()) {
        rows.remove(world.dice.oneOf(List.copyOf(rows.keySet())));
      }
      rows.keySet().stream().findFirst().ifPresent(key -> rows.merge(key, 1L, Long::sum));
    }
    old.forEach(file -> world.logs.rowsOf(file).forEach(row -> oldKeys.add(row.key())));
    for (int row = rows.isEmpty() ? 0 : 1; row < 2 && !isTurnedAway; row++) {
      String key = partition + "/" + time + "/" + row;
      rows.put(
          world.hasRings ? world.rings.keyIn(group, key) : key, (long) world.dice.between(0, 999));
    }
  }

  private void goInflight() {
    boolean names = style != Style.OVERWRITE && style != Style.SILENT && !old.isEmpty();
    FileGroupId named = style == Style.PACKING ? new FileGroupId(partition, "") : group;
    CommitMetadata intent =
        new CommitMetadata(
            "UPSERT", List.of(new WriteStat(named, "", 1, 0, 0)), List.of(), Map.of());
    hudi.put(
        InstantFile.inflight(time, action),
        names ? CommitCodec.encode(intent, action, world.version) : new byte[0]);
  }

  /** An update says which slice it follows, by which Windrow learns what is hot. */
  private WriteStat stat(String name, long rowCount, long bytes) {
    Lineage lineage =
        style == Style.OVERWRITE || old.isEmpty()
            ? Lineage.ofNewGroup(rowCount)
            : new Lineage(Optional.of(old.get(0).instant()), "", 1, 1, 1);
    return new WriteStat(group, name, rowCount, bytes, 0, lineage);
  }

  private void writeLog(String path) {
    Map<String, Long> changed = new TreeMap<>(rows);
    changed.entrySet().removeAll(before.entrySet());
    Set<String> deleted = new TreeSet<>(before.keySet());
    deleted.removeAll(rows.keySet());
    byte[] bytes = LogFormat.encode(time, partition, changed, deleted);
    if (world.reader.pendingCompactionOf(group).isPresent()) {
      world.note("hudi", "LOGS DURING A COMPACTION", path);
    }
    world.disk.createIfAbsent(path, bytes);
    written = stat(RelativePaths.name(path), changed.size(), bytes.length);
  }

  private void writeFile() {
    if (logPath.isPresent()) {
      writeLog(logPath.get());
      return;
    }
    String name = BaseFile.nameOf(group.fileId(), "0-1-1", time);
    if (style == Style.INSERT) {
      new Markers(world.disk, time).markCreated(group.pathOf(name));
    } else if (style == Style.SILENT && !old.isEmpty()) {
      new Markers(world.disk, time).markMerged(group.pathOf(name));
    }
    try (BaseFileWriter writer =
        new BaseFileWriter(
            world.disk,
            new OutputFile(group.pathOf(name), name),
            new FileShape(World.SCHEMA, true, Map.of()),
            new MetaColumnValues(time, partition, 0),
            RewriteSettings.from(world.settings),
            new RewriteThreads(1))) {
      RecordShredder shredder = new RecordShredder(FileSchema.of(World.SCHEMA));
      rows.forEach(
          (key, value) -> {
            shredder.addMeta(MetaColumns.RECORD_KEY, key);
            shredder.addRow(
                new GenericRecordBuilder(World.SCHEMA).set("id", key).set("value", value).build());
          });
      RowBatch batch = shredder.drain();
      writer.add(batch, batch.everyRow());
      WrittenFile file = writer.finish();
      written = stat(name, file.rows(), file.bytes());
    }
  }

  private void commit() {
    boolean isOvertaken =
        logPath.isPresent()
            ? world.reader.live().stream().noneMatch(file -> file.group().equals(group))
            : !world.reader.live().containsAll(old);
    boolean isRefused = isPreferred() && world.writers.refuses(time, group, plansAtStart);
    if (isRefused || (!reliesOnLock() && isOvertaken)) {
      abort();
      return;
    }
    boolean replaces = style == Style.OVERWRITE;
    CommitMetadata commit =
        new CommitMetadata(
            replaces ? "INSERT_OVERWRITE" : "UPSERT",
            Stream.concat(Stream.of(written), writeSecondLog().stream()).toList(),
            replaces ? old.stream().map(Reader.Version::group).toList() : List.of(),
            Map.of(CommitMetadata.SCHEMA_KEY, World.SCHEMA.toString()));
    world.acknowledged.keySet().removeAll(oldKeys);
    world.acknowledged.putAll(rows);
    world.listing.record(time, commit);
    hudi.complete(time, action, CommitCodec.encode(commit, action, world.version));
    new Markers(world.disk, time).deleteAll();
    onEnd.run();
  }

  /** Half of the writes to a table with rings are dual writes. */
  private Optional<WriteStat> writeSecondLog() {
    return Optional.of(group)
        .filter(bucket -> world.hasRings && world.dice.chance(0.5))
        .flatMap(bucket -> world.rings.secondLog(bucket))
        .map(
            path -> {
              byte[] bytes = world.disk.content(written.path()).bytes;
              world.note("hudi", "DUAL WRITE", path);
              world.disk.createIfAbsent(path, bytes);
              String name = RelativePaths.name(path);
              FileGroupId bucket = new FileGroupId(partition, name.substring(1, name.indexOf('_')));
              return new WriteStat(bucket, name, written.rows(), bytes.length, 0);
            });
  }

  private void abort() {
    hudi.rollBack(time, isTurnedAway ? List.of() : List.of(written.path()));
    onEnd.run();
  }
}
