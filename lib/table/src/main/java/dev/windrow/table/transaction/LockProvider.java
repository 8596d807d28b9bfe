package dev.windrow.table.transaction;

import java.time.Duration;
import java.util.Map;

/** One of Hudi's kinds of lock, set up for one table. */
interface LockProvider {
  /** Throws {@link TransientException} if another still holds the lock after this wait. */
  TableLock acquire(Duration patience);

  /** The settings that make a Hudi writer take this very lock. */
  Map<String, String> writerSettings();
}
