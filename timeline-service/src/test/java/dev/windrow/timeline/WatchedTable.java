package dev.windrow.timeline;

import dev.windrow.events.MessageCodec;
import dev.windrow.events.Outbox;
import dev.windrow.events.TimelineMessage;
import dev.windrow.table.TableVersion;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.RollbackCodec;
import dev.windrow.table.metadata.RollbackPlan;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.TimelineEntry;
import dev.windrow.table.view.BaseFile;
import dev.windrow.testkit.MemoryEventLog;
import dev.windrow.testkit.SentMessages;
import dev.windrow.testkit.TestTable;
import dev.windrow.timeline.audit.Audit;
import dev.windrow.timeline.replay.Replay;
import dev.windrow.timeline.replay.ReplayedTable;
import dev.windrow.timeline.signing.SignaturePolicy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A table whose instant files a test writes by hand, and the log that a watcher makes of them. */
final class WatchedTable {
  final TestTable table;
  final SentMessages sent = new SentMessages();
  private final TableVersion version;
  private TableWatcher watcher = new TableWatcher(sent, SignaturePolicy.NONE);

  WatchedTable(Path root, TableVersion version) {
    this.table = new TestTable(root, version);
    this.version = version;
  }

  /** Lets time pass, and gives an instant time later than all before. */
  InstantTime tick() {
    table.clock().pass(Duration.ofSeconds(1));
    return InstantTime.of(
        LocalDateTime.ofInstant(table.clock().now(), table.open().timelineZone()));
  }

  WatchedTable poll() {
    watcher.poll(table.open(), table::timeline);
    return this;
  }

  void restart() {
    watcher = anotherWatcher(sent);
  }

  /** A watcher with the table's present settings, which has read the whole log. */
  TableWatcher anotherWatcher(Outbox outbox) {
    TableWatcher another = new TableWatcher(outbox, policy());
    sent.of(TimelineMessage.class).forEach(another::recover);
    return another;
  }

  SignaturePolicy policy() {
    return SignaturePolicy.of(table.tables().settings(), table.location());
  }

  TableWatcher watcher() {
    return watcher;
  }

  InstantTime begin(Action action) {
    InstantTime time = tick();
    table.put(InstantFile.requested(time, action));
    table.put(InstantFile.inflight(time, action));
    return time;
  }

  /** Completes a write of these files in partition {@code p}. */
  InstantFile complete(InstantTime time, Action action, List<String> replacedIds, String... names) {
    List<WriteStat> stats =
        Stream.of(names)
            .map(
                name ->
                    new WriteStat(
                        new FileGroupId("p", name.replaceFirst("^\\.", "").split("_", -1)[0]),
                        name,
                        10,
                        100,
                        0))
            .toList();
    InstantFile file =
        InstantFile.completed(
            time, action, Optional.of(tick()).filter(at -> version.hasSecondLayout()));
    put(
        file,
        CommitCodec.encode(
            new CommitMetadata(
                "UPSERT",
                stats,
                replacedIds.stream().map(id -> new FileGroupId("p", id)).toList(),
                Map.of()),
            action,
            version));
    return file;
  }

  /** A commit with a new base file for each file id, which the watcher then sees. */
  InstantFile commit(String... ids) {
    InstantTime time = begin(Action.COMMIT);
    InstantFile file =
        complete(
            time,
            Action.COMMIT,
            List.of(),
            Stream.of(ids).map(id -> base(id, time)).toArray(String[]::new));
    poll();
    return file;
  }

  static String base(String id, InstantTime time) {
    return BaseFile.nameOf(id, "0-0-0", time);
  }

  void put(InstantFile file, byte[] content) {
    delete(file);
    table.open().storage().createIfAbsent(table.timeline().pathOf(file), content);
  }

  void delete(InstantFile file) {
    table.open().storage().delete(table.timeline().pathOf(file));
  }

  void deleteInstant(InstantTime time) {
    table.timeline().entries().stream()
        .map(TimelineEntry::file)
        .filter(file -> file.time().equals(time))
        .forEach(this::delete);
  }

  void rollBack(InstantTime target) {
    RollbackPlan plan = new RollbackPlan(tick(), target, "commit", List.of());
    put(
        InstantFile.requested(plan.time(), Action.ROLLBACK),
        RollbackCodec.encodePlan(plan, List.of(), table.open().storage()));
    deleteInstant(target);
    put(
        InstantFile.completed(
            plan.time(),
            Action.ROLLBACK,
            Optional.of(tick()).filter(at -> version.hasSecondLayout())),
        RollbackCodec.encodeMetadata(plan, Map.of(), Duration.ZERO, table.open().storage()));
  }

  /** The log's records, in a list that a test may change. */
  List<byte[]> records() {
    return new ArrayList<>(
        sent.of(TimelineMessage.class).stream().map(MessageCodec::encode).toList());
  }

  Replay replay() {
    return Replay.of(new MemoryEventLog(records()), policy());
  }

  Audit audit() {
    return audit(records());
  }

  Audit audit(List<byte[]> records) {
    return Audit.of(
        Replay.of(new MemoryEventLog(records), policy()),
        table.tables(),
        table.location(),
        Optional.empty());
  }

  static List<String> live(ReplayedTable state) {
    return state.slices().stream()
        .flatMap(
            slice ->
                Stream.concat(
                    slice.baseFile().map(BaseFile::name).stream(),
                    slice.asInput().logFiles().stream()))
        .toList();
  }
}
