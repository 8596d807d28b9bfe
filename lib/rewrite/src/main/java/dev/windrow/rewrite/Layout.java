package dev.windrow.rewrite;

/** How several sort columns make one order. With one column, all three are the same. */
public enum Layout {
  /** By the first column, then by the second, and so on. */
  LINEAR,
  /** Along a Z-order curve through the columns' ranks, so that each column clusters. */
  ZORDER,
  /** Along a Hilbert curve through the columns' ranks, which unlike Z-order never jumps. */
  HILBERT
}
