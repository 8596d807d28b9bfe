package dev.windrow.timeline.api;

import dev.windrow.events.Message;
import dev.windrow.events.PlanMessage.*;
import dev.windrow.events.ResultMessage;
import dev.windrow.events.ResultMessage.*;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What messages have said about one plan. They may come twice or in any order.
 *
 * @param groups the latest word on each group, of which a finish is the last
 */
record PlanNews(
    Optional<PlanScheduled> scheduled,
    Optional<PlanEnded> ended,
    Map<Integer, ResultMessage> groups,
    List<GroupFailed> failures) {
  static final PlanNews NONE =
      new PlanNews(Optional.empty(), Optional.empty(), Map.of(), List.of());
  private static final int MAX_FAILURES = 20;

  PlanNews with(Message message) {
    if (message instanceof PlanScheduled first) {
      return new PlanNews(scheduled.or(() -> Optional.of(first)), ended, groups, failures);
    }
    if (message instanceof PlanEnded last) {
      return new PlanNews(scheduled, Optional.of(last), groups, failures);
    }
    if (message instanceof GroupFailed failed) {
      return new PlanNews(
          scheduled,
          ended,
          groups,
          Stream.concat(failures.stream(), Stream.of(failed))
              .distinct()
              .limit(MAX_FAILURES)
              .toList());
    }
    if (message instanceof ResultMessage result
        && !(groups.get(result.group()) instanceof GroupFinished)) {
      Map<Integer, ResultMessage> later = new HashMap<>(groups);
      later.put(result.group(), result);
      return new PlanNews(scheduled, ended, later, failures);
    }
    return this;
  }
}
