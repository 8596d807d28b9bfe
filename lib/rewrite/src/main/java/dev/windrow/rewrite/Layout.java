package dev.windrow.rewrite;

/** How several sort columns make one order. */
public enum Layout {
  /** By the first column, then by the second, and so on. */
  LINEAR
}
