package dev.windrow.committer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.RewriteTask;
import dev.windrow.services.staging.PlanOutcome;
import dev.windrow.table.timeline.InstantTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class NextStepTest {
  private static final FinishedGroups.Finish DONE = new FinishedGroups.Finish("a", Instant.EPOCH);
  private static final PlanStatus.Unattended IDLE =
      new PlanStatus.Unattended(new RewriteTask("t", new InstantTime("5"), 1, 1), 0);
  private static final GroupFailure FAILURE = new GroupFailure(2, "The file is damaged.", true);

  private static final GroupStatuses HALF_DONE =
      new GroupStatuses(Map.of(0, DONE), List.of(IDLE), 2, List.of());
  private static final GroupStatuses ALL_DONE =
      new GroupStatuses(Map.of(0, DONE, 1, DONE), List.of(), 2, List.of());

  private static NextStep beforeWinners(GroupStatuses groups, boolean isCutOff) {
    return NextStep.of(
        new PlanSnapshot(
            Optional.empty(), Optional.of(groups), isCutOff, Optional.empty(), Optional.empty()));
  }

  private static NextStep withWinners(String awaited, String impatience) {
    return NextStep.of(
        new PlanSnapshot(
            Optional.empty(),
            Optional.empty(),
            false,
            Optional.ofNullable(awaited),
            Optional.ofNullable(impatience)));
  }

  @Test
  void unfinishedGroupsAreAwaitedUntilThePlanIsCutOff() {
    assertThat(beforeWinners(HALF_DONE, false)).isEqualTo(new NextStep.AwaitGroups(HALF_DONE));
    assertThat(beforeWinners(HALF_DONE, true)).isEqualTo(new NextStep.ChooseWinners(HALF_DONE));
  }

  @Test
  void finishedGroupsBecomeTheWinners() {
    assertThat(beforeWinners(ALL_DONE, false)).isEqualTo(new NextStep.ChooseWinners(ALL_DONE));
  }

  @Test
  void failedGroupCostsTheOthersNeitherTheirTimeNorTheirCommit() {
    GroupStatuses oneLeft = new GroupStatuses(Map.of(0, DONE), List.of(IDLE), 3, List.of(FAILURE));
    assertThat(beforeWinners(oneLeft, false)).isEqualTo(new NextStep.AwaitGroups(oneLeft));

    GroupStatuses noneLeft =
        new GroupStatuses(Map.of(0, DONE, 1, DONE), List.of(), 3, List.of(FAILURE));
    assertThat(beforeWinners(noneLeft, false)).isEqualTo(new NextStep.ChooseWinners(noneLeft));
  }

  @Test
  void recordedWinnersArePublishedOnceNoWriteIsAwaited() {
    assertThat(withWinners("A write is pending.", null))
        .isEqualTo(new NextStep.AwaitWriter("A write is pending."));
    assertThat(withWinners(null, null)).isEqualTo(new NextStep.Publish(Optional.empty()));
  }

  @Test
  void planThatCannotWaitAnyLongerGoesOnToDropItsGroups() {
    assertThat(withWinners("A write is pending.", "Its writer has died."))
        .isEqualTo(new NextStep.Publish(Optional.of("Its writer has died.")));
  }

  @Test
  void decidedRollbackIsFinishedWhateverElseHolds() {
    PlanOutcome rollback = new PlanOutcome(1, PlanOutcome.Decision.FAIL, "Too late.", List.of());
    PlanSnapshot plan =
        new PlanSnapshot(
            Optional.of(rollback),
            Optional.of(ALL_DONE),
            true,
            Optional.of("A write."),
            Optional.empty());
    assertThat(NextStep.of(plan))
        .isEqualTo(new NextStep.RollBack(PlanOutcome.Decision.FAIL, "Too late."));
  }
}
