package dev.windrow.services.staging;

/**
 * A group of a plan that its commit leaves out. The group's inputs stay in the table as they are.
 *
 * @param wastedBytes the size of the files that were written for it
 */
public record DroppedGroup(int group, Cause cause, String reason, long wastedBytes) {
  /** The causes, from the least to the most alarming. */
  public enum Cause {
    /** A writer has changed one of its inputs, or may be about to. */
    WRITER,
    /** The plan's time ran out. */
    DEADLINE,
    /** Its rewrite failed, or was given up. */
    FAILURE
  }
}
