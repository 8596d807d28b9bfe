package dev.windrow.rewrite;

/** Hears how far a rewrite has come. */
@FunctionalInterface
public interface RewriteProgress {
  /**
   * Called often, from any thread, but one call at a time. An exception aborts the rewrite, which
   * then throws that same exception. Until the footers are read, it hears of 0 rows of 1.
   */
  void advanced(long rowsDone, long rowsTotal);
}
