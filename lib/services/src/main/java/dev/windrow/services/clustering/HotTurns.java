package dev.windrow.services.clustering;

import dev.windrow.services.plan.HotGroups;
import dev.windrow.table.Backoff;
import dev.windrow.table.Platform;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Gives the hot file groups of one table a turn now and then, so that one which is always hot is
 * still reached. Each turn that is lost to a writer doubles the wait for the next.
 */
final class HotTurns {
  private static final Backoff WAITS = new Backoff(Duration.ofMinutes(1), Duration.ofHours(1));

  private Optional<Instant> waitingSince = Optional.empty();
  private Duration wait = WAITS.first();
  private boolean isTurn;

  /** The same groups, with whether a plan made now takes them. */
  HotGroups admit(HotGroups hot, Platform platform) {
    waitingSince =
        hot.groups().isEmpty()
            ? Optional.empty()
            : waitingSince.or(() -> Optional.of(platform.now()));
    isTurn = waitingSince.filter(since -> platform.isStale(since, wait)).isPresent();
    return hot.havingTheirTurn(isTurn);
  }

  /** Notes the end of the plan that was made after the last call of {@link #admit}. */
  void noteEnding(boolean hasLostGroups) {
    if (isTurn) {
      wait = hasLostGroups ? WAITS.next(wait) : WAITS.first();
      waitingSince = Optional.empty();
      isTurn = false;
    }
  }
}
