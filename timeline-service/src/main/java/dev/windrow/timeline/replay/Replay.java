package dev.windrow.timeline.replay;

import dev.windrow.events.EventLog;
import dev.windrow.events.MessageCodec;
import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.table.TransientException;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.timeline.replay.Departure.Way;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * A table's history from its events alone. One pass over the log checks the chain and indexes the
 * instant files; each question then reads the contents that it needs in another. So memory grows
 * with the number of instants and not with their size. Threads may share it.
 */
public final class Replay {
  private final EventLog log;
  private final ChainReader chain = new ChainReader();
  private final Ledger ledger = new Ledger();

  private Replay(EventLog log) {
    this.log = log;
  }

  public static Replay of(EventLog log) {
    Replay replay = new Replay(log);
    log.forEach(
        record -> replay.chain.read(record).ifPresent(event -> replay.ledger.apply(event, record)));
    return replay;
  }

  public ChainSummary chain() {
    return chain.summary();
  }

  /** Whether an intact event has this hash. */
  public boolean hasEvent(String hash) {
    return chain.has(hash);
  }

  /** The zone of the table's instant times, which version 1 events do not tell. */
  public Optional<ZoneId> zone() {
    return ledger.zone();
  }

  /** What the log shows by itself: breaks in the chain, gaps and rewritten files. */
  public List<Finding> findings() {
    return Stream.concat(chain.findings().stream(), ledger.findings().stream()).toList();
  }

  public TableState latest() {
    return stateAt(Moment.END);
  }

  /** The table when this instant had just completed, or at this time if it is no instant's. */
  public TableState asOf(InstantTime time) {
    return stateAt(momentOf(time));
  }

  /** The instant files that the table had then, archived ones too, oldest first. */
  public List<LoggedFile> files(Optional<InstantTime> asOf) {
    Moment moment = asOf.map(this::momentOf).orElse(Moment.END);
    return ledger.instants().stream()
        .flatMap(instant -> instant.filesAt(moment, ledger.undone()).stream())
        .toList();
  }

  /** Those of them that were on the active timeline. */
  public List<LoggedFile> activeFiles(Optional<InstantTime> asOf) {
    Moment moment = asOf.map(this::momentOf).orElse(Moment.END);
    return files(asOf).stream().filter(file -> !file.hasLeftBy(moment)).toList();
  }

  /** The completed writes that left the timeline without an archival, a rollback or a restore. */
  public List<InstantFile> deletedWrites() {
    List<InstantFile> deleted = new ArrayList<>();
    for (LoggedInstant instant : ledger.instants()) {
      List<LoggedFile> completed =
          instant.files().stream().filter(LoggedFile::isCompletedWrite).toList();
      if (!completed.isEmpty()
          && !ledger.undone().contains(instant.time())
          && completed.stream()
              .allMatch(
                  file ->
                      file.departure()
                          .filter(gone -> gone.way() != Way.ARCHIVED && gone.way() != Way.LOST)
                          .isPresent())) {
        deleted.add(completed.get(completed.size() - 1).file());
      }
    }
    return deleted;
  }

  /** Gives the content of each of these files, in the log's order. */
  public void read(List<LoggedFile> files, BiConsumer<LoggedFile, byte[]> action) {
    readWhole(files, (file, whole) -> action.accept(file, whole.content()));
  }

  void readWhole(List<LoggedFile> files, BiConsumer<LoggedFile, Chunks.Whole> action) {
    long[] wanted =
        files.stream().flatMapToLong(file -> Arrays.stream(file.addresses())).sorted().toArray();
    if (wanted.length == 0) {
      return;
    }
    LoggedFile[] owners = new LoggedFile[wanted.length];
    for (LoggedFile file : files) {
      for (long address : file.addresses()) {
        owners[Arrays.binarySearch(wanted, address)] = file;
      }
    }
    BitSet found = new BitSet(wanted.length);
    Chunks chunks = new Chunks();
    log.forEach(
        record -> {
          int at = Arrays.binarySearch(wanted, record.address());
          if (at >= 0 && MessageCodec.decode(record.value()) instanceof InstantChanged event) {
            found.set(at);
            chunks
                .add(event, record.address())
                .ifPresent(whole -> action.accept(owners[at], whole));
          }
        });
    if (found.cardinality() < wanted.length) {
      throw new TransientException("The log lost records while it was read. Try again.");
    }
  }

  /** Every file that the log has had, those of rolled-back instants too. */
  List<LoggedFile> everyFile() {
    return ledger.instants().stream().flatMap(instant -> instant.files().stream()).toList();
  }

  private Moment momentOf(InstantTime time) {
    return ledger.instantsAt(time).stream()
        .flatMap(instant -> instant.files().stream())
        .filter(
            file ->
                file.file().state() == State.COMPLETED && file.file().action() != Action.SAVEPOINT)
        .map(LoggedFile::since)
        .findFirst()
        .orElse(Moment.endOf(time));
  }

  private TableState stateAt(Moment moment) {
    List<ReplayedInstant> instants = new ArrayList<>();
    List<LoggedFile> telling = new ArrayList<>();
    Set<InstantTime> pendingCompactions = new HashSet<>();
    for (LoggedInstant instant : ledger.instants()) {
      // A restore deletes earlier rollbacks from the timeline, but not the logs that they left.
      instant.files().stream()
          .filter(file -> leavesLogs(file) && !file.since().isAfter(moment))
          .forEach(telling::add);
      List<LoggedFile> files = instant.filesAt(moment, ledger.undone());
      if (!files.isEmpty()) {
        LoggedFile last = files.get(files.size() - 1);
        if (last.isCompletedWrite()) {
          telling.add(last);
        } else {
          instants.add(describe(last, CommitMetadata.EMPTY, moment));
        }
        if (last.file().action() == Action.COMPACTION) {
          pendingCompactions.add(instant.time());
        }
      }
    }
    LiveFiles live = new LiveFiles();
    read(
        telling,
        (file, content) -> {
          if (file.isCompletedWrite()) {
            CommitMetadata commit = CommitOutline.of(file, content);
            live.add(file, commit);
            instants.add(describe(file, commit, moment));
          } else {
            ServiceFiles.logsLeft(content).forEach(live::addLeftByRollback);
          }
        });
    instants.sort(
        Comparator.comparing(ReplayedInstant::instant).thenComparing(ReplayedInstant::action));
    return new TableState(Collections.unmodifiableList(instants), live.slices(pendingCompactions));
  }

  private static boolean leavesLogs(LoggedFile file) {
    return !file.isSecondLayout()
        && ServiceFiles.undoes(file.file())
        && file.file().state() == State.COMPLETED;
  }

  private static ReplayedInstant describe(LoggedFile file, CommitMetadata commit, Moment moment) {
    return ReplayedInstant.of(file.file(), commit, file.hasLeftBy(moment));
  }
}
