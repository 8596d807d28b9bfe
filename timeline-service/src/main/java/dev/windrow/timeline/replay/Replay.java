package dev.windrow.timeline.replay;

import dev.windrow.events.EventLog;
import dev.windrow.events.MessageCodec;
import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.timeline.replay.FileRemoval.Cause;
import dev.windrow.timeline.signing.SignaturePolicy;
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
 * Rebuilds a table's history from its events alone. One pass over the log verifies the hash chain
 * and indexes the instant files; each query then reads the contents that it needs in another pass.
 * Memory therefore grows with the number of instants, not their size. Thread-safe.
 */
public final class Replay {
  private final EventLog log;
  private final ChainReader chain;
  private final InstantFileIndex index = new InstantFileIndex();

  private Replay(EventLog log, SignaturePolicy policy) {
    this.log = log;
    this.chain = new ChainReader(policy);
  }

  /** Replays a log without checking its signatures. */
  public static Replay of(EventLog log) {
    return of(log, SignaturePolicy.NONE);
  }

  /** Replays a log without the events that their signatures reject. */
  public static Replay of(EventLog log, SignaturePolicy policy) {
    Replay replay = new Replay(log, policy);
    log.forEach(
        record -> replay.chain.read(record).ifPresent(event -> replay.index.apply(event, record)));
    return replay;
  }

  public ChainSummary chain() {
    return chain.summary();
  }

  /** Whether an intact event has this hash. */
  public boolean hasEvent(String hash) {
    return chain.has(hash);
  }

  /** Returns the time zone of the table's instants. Events of format version 1 do not record it. */
  public Optional<ZoneId> zone() {
    return index.zone();
  }

  /** Returns the defects visible in the log alone: chain breaks, gaps and rewritten files. */
  public List<AuditFinding> findings() {
    return Stream.concat(chain.findings().stream(), index.findings().stream()).toList();
  }

  public ReplayedTable latest() {
    return stateAt(HistoryPoint.END);
  }

  /** Returns the table just after this instant completed, or at this time if no instant has it. */
  public ReplayedTable asOf(InstantTime time) {
    return stateAt(pointOf(time));
  }

  /** Returns the instant files that the table had then, archived ones included, oldest first. */
  public List<LoggedFile> files(Optional<InstantTime> asOf) {
    HistoryPoint point = asOf.map(this::pointOf).orElse(HistoryPoint.END);
    return index.instants().stream()
        .flatMap(instant -> instant.filesAt(point, index.undone()).stream())
        .toList();
  }

  /** Returns the instant files that were on the active timeline then. */
  public List<LoggedFile> activeFiles(Optional<InstantTime> asOf) {
    HistoryPoint point = asOf.map(this::pointOf).orElse(HistoryPoint.END);
    return files(asOf).stream().filter(file -> !file.hasLeftBy(point)).toList();
  }

  /** Returns the completed writes that left the timeline with no archival, rollback or restore. */
  public List<InstantFile> deletedWrites() {
    List<InstantFile> deleted = new ArrayList<>();
    for (LoggedInstant instant : index.instants()) {
      List<LoggedFile> completed =
          instant.files().stream().filter(LoggedFile::isCompletedWrite).toList();
      if (!completed.isEmpty()
          && !index.undone().contains(instant.time())
          && completed.stream()
              .allMatch(
                  file ->
                      file.removal()
                          .filter(
                              removal ->
                                  removal.cause() != Cause.ARCHIVED
                                      && removal.cause() != Cause.LOST)
                          .isPresent())) {
        deleted.add(completed.get(completed.size() - 1).file());
      }
    }
    return deleted;
  }

  /** Passes the content of each of these files to the action, in the event log's order. */
  public void read(List<LoggedFile> files, BiConsumer<LoggedFile, byte[]> action) {
    readAssembled(files, (file, assembled) -> action.accept(file, assembled.content()));
  }

  void readAssembled(
      List<LoggedFile> files, BiConsumer<LoggedFile, ChunkAssembler.AssembledFile> action) {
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
    ChunkAssembler chunks = new ChunkAssembler();
    log.forEach(
        record -> {
          int at = Arrays.binarySearch(wanted, record.address());
          if (at >= 0 && MessageCodec.decode(record.value()) instanceof InstantChanged event) {
            found.set(at);
            chunks
                .add(event, record.address())
                .ifPresent(
                    assembled -> action.accept(owners[at], unchanged(owners[at], assembled)));
          }
        });
    if (found.cardinality() < wanted.length) {
      throw new TransientException("The log lost records while it was read. Try again.");
    }
  }

  /** Signatures are checked in the first pass only, and a broker could serve other bytes later. */
  private ChunkAssembler.AssembledFile unchanged(
      LoggedFile file, ChunkAssembler.AssembledFile again) {
    if (chain.summary().verified() > 0 && !Digest.of(again.content()).equals(file.digest())) {
      throw new WindrowException(
          "The log's copy of %s changed while it was read.".formatted(file.file()));
    }
    return again;
  }

  /** Returns every file in the event log, including those of rolled-back instants. */
  List<LoggedFile> everyFile() {
    return index.instants().stream().flatMap(instant -> instant.files().stream()).toList();
  }

  private HistoryPoint pointOf(InstantTime time) {
    return index.instantsAt(time).stream()
        .flatMap(instant -> instant.files().stream())
        .filter(
            file ->
                file.file().state() == State.COMPLETED && file.file().action() != Action.SAVEPOINT)
        .map(LoggedFile::since)
        .findFirst()
        .orElse(HistoryPoint.endOf(time));
  }

  private ReplayedTable stateAt(HistoryPoint point) {
    List<ReplayedInstant> instants = new ArrayList<>();
    List<LoggedFile> toRead = new ArrayList<>();
    Set<InstantTime> pendingCompactions = new HashSet<>();
    for (LoggedInstant instant : index.instants()) {
      // A restore deletes earlier rollbacks from the timeline, but not the log files they left.
      instant.files().stream()
          .filter(file -> leavesLogs(file) && !file.since().isAfter(point))
          .forEach(toRead::add);
      List<LoggedFile> files = instant.filesAt(point, index.undone());
      if (!files.isEmpty()) {
        LoggedFile last = files.get(files.size() - 1);
        if (last.isCompletedWrite()) {
          toRead.add(last);
        } else {
          instants.add(
              ReplayedInstant.of(
                  last.file(), CommitMetadata.EMPTY, instant.targets(), last.hasLeftBy(point)));
        }
        if (last.file().action() == Action.COMPACTION) {
          pendingCompactions.add(instant.time());
        }
      }
    }
    LiveSliceBuilder live = new LiveSliceBuilder();
    read(
        toRead,
        (file, content) -> {
          if (file.isCompletedWrite()) {
            CommitMetadata commit = CommitSummaryReader.of(file, content);
            live.add(file, commit);
            instants.add(ReplayedInstant.of(file.file(), commit, List.of(), file.hasLeftBy(point)));
          } else {
            ServiceMetadata.logsLeftByRollback(content).forEach(live::addLeftByRollback);
          }
        });
    instants.sort(
        Comparator.comparing(ReplayedInstant::instant).thenComparing(ReplayedInstant::action));
    return new ReplayedTable(
        Collections.unmodifiableList(instants), live.slices(pendingCompactions));
  }

  private static boolean leavesLogs(LoggedFile file) {
    return !file.recordsCompletionTimes()
        && ServiceMetadata.isRollbackOrRestore(file.file())
        && file.file().state() == State.COMPLETED;
  }
}
