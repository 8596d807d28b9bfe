package dev.windrow.table.storage;

import java.time.Instant;

/**
 * A file that is written and not yet in its place. Any process can withdraw it, by deleting each
 * name that begins with the draft's path. Closing it deletes what is left of it.
 */
public interface Draft extends AutoCloseable {
  /** Gives the file an earlier modification time. Object stores do nothing. */
  default void backdate(Instant modified) {}

  /**
   * Makes the file appear whole, and never after a withdrawal has returned. A withdrawn draft is an
   * error.
   *
   * @return false if the target already exists
   */
  boolean publish();

  @Override
  void close();
}
