package dev.windrow.services.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.CommitNotes;
import dev.windrow.table.metadata.FileGroupId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlanLimitTest {
  private static final Duration DEADLINE = Duration.ofMinutes(60);

  private static Proposal proposal(String... partitions) {
    List<ClusteringGroup> groups =
        Stream.of(partitions)
            .map(
                partition ->
                    new ClusteringGroup.Input(new FileGroupId(partition, "f"), "f", List.of()))
            .map(input -> new ClusteringGroup(List.of(input), 1, 100))
            .toList();
    return new Proposal(groups, List.of(), List.of(), Optional.empty());
  }

  private static PlanLimit after(int minutes) {
    return PlanLimit.at(new CommitNotes.Rate(10, 1_000, Duration.ofMinutes(minutes)), DEADLINE);
  }

  @Test
  void limitIsWhatTheLastRateDoesInHalfTheDeadline() {
    assertThat(after(14)).isEqualTo(PlanLimit.NONE);
    assertThat(after(15)).isEqualTo(new PlanLimit(20, 2_000));
    assertThat(after(60)).isEqualTo(new PlanLimit(5, 500));
  }

  @Test
  void planIsCutByGroupsOrBytesButKeepsOneGroup() {
    Proposal three = proposal("a", "b", "c");

    assertThat(new PlanLimit(3, 300).cut(three)).isEqualTo(three);
    assertThat(new PlanLimit(2, 300).cut(three).resumeAt()).contains("c");
    assertThat(new PlanLimit(3, 199).cut(three).partitionsLeft()).containsExactly("b", "c");
    assertThat(new PlanLimit(0, 0).cut(three).plannedPartitions()).containsExactly("a");
  }

  @Test
  void cutIsStillKnownAfterThePlannedPartitionsAreListedAgain() {
    Proposal refreshed = new PlanLimit(1, 300).cut(proposal("a", "b")).refreshedBy(proposal("a"));

    assertThat(PlanLimit.hasCut(refreshed)).isTrue();
    assertThat(refreshed.resumeAt()).contains("b");
  }
}
