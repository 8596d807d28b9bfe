package dev.windrow.committer;

import dev.windrow.table.WindrowException;

/** One group's rewrite cannot be published, through no fault of the others. */
final class GroupFailure extends WindrowException {
  private final int group;

  GroupFailure(int group, WindrowException cause) {
    super(String.valueOf(cause.getMessage()), cause);
    this.group = group;
  }

  int group() {
    return group;
  }
}
