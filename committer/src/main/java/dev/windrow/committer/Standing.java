package dev.windrow.committer;

import dev.windrow.events.RewriteTask;
import java.util.List;

/** Where a plan stands after the committer has taken it as far as it can. */
public sealed interface Standing {
  /**
   * A group that nobody is working on.
   *
   * @param attempts how many have failed or died
   */
  record Unattended(RewriteTask task, int attempts) {}

  /** Some groups are not done yet. */
  record Rewriting(List<Unattended> unattended) implements Standing {}

  /** The plan depends on a Hudi writer or another committer. */
  record Waiting(String reason) implements Standing {}

  /** The plan is no longer pending. */
  record Ended() implements Standing {}
}
