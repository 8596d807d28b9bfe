package dev.windrow.committer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.RewriteTask;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.TestClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TaskResenderTest {
  private static final Duration LEASE = Duration.ofSeconds(20);

  private final TestClock clock = new TestClock();
  private final TaskResender resender = new TaskResender(clock);
  private Instant lastFinish = clock.now();

  /** The groups that go again, when those from the first to the last have no live attempt. */
  private List<Integer> dueAfter(int seconds, int first, int last, int attempts) {
    clock.pass(Duration.ofSeconds(seconds));
    List<PlanStatus.Unattended> groups =
        IntStream.rangeClosed(first, last)
            .mapToObj(group -> new RewriteTask("t", new InstantTime("5"), group, 1))
            .map(task -> new PlanStatus.Unattended(task, attempts))
            .toList();
    return resender.due(new PlanStatus.Rewriting(groups, Set.of(), lastFinish), LEASE).stream()
        .map(RewriteTask::group)
        .toList();
  }

  @Test
  void taskThatNobodyHasBegunGoesAgainOnceInEachLease() {
    assertThat(dueAfter(10, 0, 0, 0)).isEmpty();
    assertThat(dueAfter(11, 0, 0, 0)).containsExactly(0);
    assertThat(dueAfter(10, 0, 0, 0)).isEmpty();
    assertThat(dueAfter(11, 0, 0, 0)).containsExactly(0);
  }

  @Test
  void queueThatMovesIsLeftAloneHoweverLongItIs() {
    for (int done = 0; done < 2_000; done += 100) {
      assertThat(dueAfter(15, done, 1_999, 0)).isEmpty();
      lastFinish = clock.now();
    }
  }

  @Test
  void queueThatStandsStillGetsOnlyAHundredTasksMore() {
    assertThat(dueAfter(21, 0, 1_999, 0)).hasSize(100).startsWith(1_900);
    lastFinish = clock.now();
    assertThat(dueAfter(1, 500, 1_999, 0)).isEmpty();
  }

  @Test
  void lostQueueIsSentAgainOnceThoseHundredAreDoneBeforeTheOthers() {
    assertThat(dueAfter(21, 0, 1_999, 0)).hasSize(100);
    lastFinish = clock.now();
    assertThat(dueAfter(1, 0, 1_899, 0)).hasSize(1_900);
    assertThat(dueAfter(1, 0, 1_899, 0)).isEmpty();
  }

  @Test
  void fourthFailureWaitsEightSeconds() {
    assertThat(dueAfter(0, 0, 0, 4)).isEmpty();
    assertThat(dueAfter(5, 0, 0, 4)).isEmpty();
    assertThat(dueAfter(4, 0, 0, 4)).containsExactly(0);
  }
}
