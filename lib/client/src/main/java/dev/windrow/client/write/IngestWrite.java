package dev.windrow.client.write;

import dev.windrow.client.Commit;
import dev.windrow.client.WriteConflictException;
import dev.windrow.client.input.InputBatch;
import dev.windrow.client.key.RowFault;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Interrupts;
import dev.windrow.table.MergeRules;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.position.Progress;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.IntPredicate;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One commit of an {@link IngestTable}. It holds at most {@code windrow.rewrite.memory} of rows:
 * appends stream into their files, and upserts spill to disk. Closing it before {@link #commit}
 * leaves nothing. One thread at a time may use it.
 */
public final class IngestWrite implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(IngestWrite.class);

  private final IngestTable target;
  private final WritePreparation known;
  private final IngestMode mode;
  private final RewriteThreads workers;
  private final WriteContext context;
  private final RowValidator check;
  private final BulkInsert appended;
  private final Optional<IncomingRows> changes;
  private @Nullable Progress progress;
  private boolean hasRows;
  private boolean isSpent;

  IngestWrite(
      IngestTable target,
      WritePreparation known,
      Schema schema,
      IngestMode mode,
      Map<Integer, Long> from) {
    Map<String, String> start = SupersededWrites.announce(from);
    this.target = target;
    this.known = known;
    this.mode = mode;
    this.workers = new RewriteThreads(RewriteSettings.from(known.table().settings()).threads());
    this.context =
        known.context(
            schema,
            target.scheme(),
            workers,
            new CommitAnnex() {
              @Override
              public Map<String, String> whilePending() {
                return start;
              }

              @Override
              public boolean canBeSuperseded() {
                return true;
              }

              @Override
              public void complete(
                  Timeline timeline, InstantTime commit, Map<String, String> extra) {
                target.advance(
                    known.table(), timeline, Objects.requireNonNull(progress), commit, extra);
              }
            });
    this.appended = new BulkInsert(context);
    this.changes =
        known.streams()
            ? Optional.empty()
            : Optional.of(
                new IncomingRows(context, known.rules(), context.fileSchema(), Optional.of(mode)));
    this.check =
        new RowValidator(
            context.scheme(),
            changes.map(IncomingRows::ordering).orElse(List.of()),
            target.partitions());
  }

  /**
   * Adds the rows of a batch, which can be added only once. In an upsert, a row that is marked as
   * deleted deletes its key, unless the stored row is newer.
   *
   * @return the rows that were left out, in order, since they have no key, ordering value or usable
   *     partition
   */
  public List<RejectedRow> add(InputBatch input) {
    requireUnspent();
    // A write whose batch has failed half way must not be committed.
    isSpent = true;
    RowBatch batch = context.scheme().partitions().withDerivedColumn(input).rows();
    IntPredicate goesAnywhere =
        mode == IngestMode.GLOBAL_UPSERT
            ? batch.markedAsDeleted(MergeRules.deleteMarkerOf(known.table()))
            : row -> false;
    List<RejectedRow> rejected = new ArrayList<>();
    int[] usable = new int[batch.rows()];
    for (int row = 0; row < batch.rows(); row++) {
      Optional<RowFault> fault = check.faultOf(batch, row, !goesAnywhere.test(row));
      if (fault.isPresent()) {
        rejected.add(
            new RejectedRow(
                row, "column %s: %s".formatted(fault.get().column(), fault.get().reason())));
      } else {
        usable[row - rejected.size()] = row;
      }
    }
    if (rejected.size() < batch.rows()) {
      InputBatch rest =
          new InputBatch(
              batch.select(Arrays.copyOf(usable, batch.rows() - rejected.size())),
              row -> input.places().apply(usable[row]),
              input.columns());
      changes.ifPresentOrElse(sorted -> sorted.add(rest), () -> appended.add(rest));
      hasRows = true;
    }
    isSpent = false;
    return rejected;
  }

  /**
   * Commits the rows, if there are any, with the offsets that they came from.
   *
   * @throws PositionConflictException if the ranges do not continue the stored position
   * @throws WriteConflictException if another commit changed the same keys, files or schema, or
   *     rolled this one back
   * @throws TransientException if storage failed, in which case the commit may have completed
   */
  public Commit commit(Progress read) {
    requireUnspent();
    isSpent = true;
    progress = read;
    Table table = known.table();
    // This spares a zombie its work. The check that counts comes under the lock.
    IngestTable.requireContinued(table, target.position(), read);
    Commit commit;
    if (changes.isPresent() && hasRows) {
      try {
        commit =
            new RoutedWrite(context, changes.get(), target.services())
                .commit(known.snapshot().anew(table.readTimeline()));
      } catch (WriteConflictException conflict) {
        isSpent = false;
        throw conflict;
      }
    } else {
      commit = appended.commit();
    }
    if (!Interrupts.isPending()) {
      tidyUp(table, read, new InstantTime(commit.instant()));
      target.services().afterCommit(table, new InstantTime(commit.instant()));
    }
    return commit;
  }

  /** Whether {@link #commit} can be called, as it can again after an upsert has lost a conflict. */
  public boolean canCommit() {
    return !isSpent;
  }

  @Override
  public void close() {
    isSpent = true;
    try (workers;
        appended) {
      changes.ifPresent(IncomingRows::close);
    }
  }

  private void tidyUp(Table table, Progress read, InstantTime commit) {
    try {
      Timeline timeline = table.readTimeline();
      SupersededWrites.rollBack(table, timeline, read);
      // While another write is pending, one more commit would only overtake that in turn.
      if (timeline.pendingChanges().isEmpty()
          && timeline.completedChanges().stream().anyMatch(other -> other.time().isAfter(commit))) {
        target.restateForStreamer();
      }
    } catch (WindrowException | CancellationException failure) {
      LOG.warn(
          "Commit {} stands, but a later one has to clear up after it. {}",
          commit,
          failure.getMessage());
    }
  }

  private void requireUnspent() {
    if (isSpent) {
      throw new IllegalStateException("The write has ended or failed.");
    }
  }
}
