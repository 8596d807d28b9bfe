package dev.windrow.committer;

import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.staging.Staging;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.transaction.Transaction;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gets out of the way of a Hudi writer that has taken over a plan which Windrow was publishing. */
final class Handover {
  private Handover() {}

  /** Whether there is nothing to take back, or it has been taken back. */
  static boolean isDone(PendingPlan pending) {
    Staging staging = pending.staging();
    return staging.outcome().isEmpty()
        || (staging.isHandedOver() && deletable(staging).noneMatch(staging.storage()::exists));
  }

  /** Once Hudi completes the instant, files of Windrow's under it would double its rows. */
  static void run(Transaction transaction, InstantTime time) {
    Optional<Staging> taken =
        PendingPlan.read(transaction.table(), time)
            .filter(PendingPlan::isTakenOver)
            .map(PendingPlan::staging);
    if (taken.isPresent()) {
      taken.get().handOver();
      // Whoever holds the lock after this check will see the note, and will not complete.
      transaction.requireLock();
      taken.get().deleteAttempts();
      deletable(taken.get()).forEach(transaction.table().storage()::delete);
    }
  }

  /** Those of earlier rounds too, which a paused committer may yet mark or move. */
  static Stream<String> winnersFiles(Staging staging) {
    return staging
        .roundsSoFar()
        .flatMap(round -> round.winners().orElse(List.of()).stream())
        .flatMap(manifest -> manifest.files().stream())
        .map(WriteStat::path);
  }

  /**
   * A log of version 6 stays, since a rollback cancels its blocks and tells the metadata table of
   * it.
   */
  static Stream<String> deletable(Staging staging) {
    return winnersFiles(staging).filter(path -> Markers.isNamedAfter(staging.plan(), path));
  }
}
