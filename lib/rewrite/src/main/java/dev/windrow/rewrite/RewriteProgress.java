package dev.windrow.rewrite;

/** Hears how far a rewrite has come. */
@FunctionalInterface
public interface RewriteProgress {
  /**
   * Called often, from any thread, but one call at a time. An exception aborts the rewrite, which
   * then throws that same exception.
   */
  void advanced(long rowsDone, long rowsTotal);
}
