package dev.windrow.embedded;

import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.table.Table;
import java.util.List;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** A table service that can follow a commit in the writer's process. */
interface InlineService {
  /** Returns the service's name for log messages, such as "cleaning". */
  String name();

  boolean isEnabled(Table table);

  /** Refuses settings under which the service could not run. Writes nothing. */
  void check(Table table);

  /** Runs the service if it is due, and returns whether the timeline changed. Throws on failure. */
  boolean runIfDue(Table table);

  /** Logs how plans ended, and returns whether there were any. */
  static boolean report(List<PlanEnded> endings) {
    for (PlanEnded ending : endings) {
      Level level = ending.hasFailure() ? Level.WARN : Level.INFO;
      LoggerFactory.getLogger(InlineService.class).atLevel(level).log("{}", ending.summary());
    }
    return !endings.isEmpty();
  }
}
