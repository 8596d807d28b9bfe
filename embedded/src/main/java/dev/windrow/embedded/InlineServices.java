package dev.windrow.embedded;

import dev.windrow.client.write.TableServices;
import dev.windrow.events.kafka.CommitNotifications;
import dev.windrow.services.InlineSettings;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.compaction.LogCompaction;
import dev.windrow.table.Exhaustion;
import dev.windrow.table.Interrupts;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.timeline.InstantTime;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the table services in a writer's process, after its commits. */
public final class InlineServices implements TableServices {
  private static final Logger LOG = LoggerFactory.getLogger(InlineServices.class);

  /** The services, in the order in which they run after a commit. */
  private static final List<InlineService> SERVICES =
      List.of(
          new InlineCompaction(new Compaction()),
          new InlineCompaction(new LogCompaction()),
          new InlineClustering(),
          new InlineCleaning(),
          new InlineArchival());

  @Override
  public void beforeWrite(Table table) {
    CommitNotifications.checkSettings(table.settings());
    for (InlineService service : enabledFor(table)) {
      try {
        service.check(table);
      } catch (RefusalException refusal) {
        // The write and the other services go on. The refused service warns when it is due.
        LOG.debug("Inline {} is refused.", service.name(), refusal);
      }
    }
  }

  @Override
  public void makeWay(Table table, InstantTime plan) {
    new TableServiceRunner(table).makeWayForWriter(plan);
  }

  @Override
  public void cancel(Table table, InstantTime plan) {
    new TableServiceRunner(table).cancel(plan, /* overridesHudi= */ false);
  }

  @Override
  public void finish(Table table, InstantTime plan) {
    new TableServiceRunner(table).end(plan).forEach(ending -> LOG.info("{}", ending.summary()));
  }

  @Override
  public void afterCommit(Table table, InstantTime commit) {
    boolean isNotified = notifyTimelineService(table, commit);
    boolean hasRun = false;
    for (InlineService service : enabledFor(table)) {
      if (Interrupts.isPending()) {
        return;
      }
      try {
        hasRun |= service.runIfDue(table.tables().open(table.location()));
      } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
        warn(
            commit,
            "inline " + service.name() + " failed, which the next write tries again",
            failure);
      }
    }
    if (hasRun && isNotified) {
      notifyTimelineService(table, commit);
    }
  }

  private static List<InlineService> enabledFor(Table table) {
    return table.settings().get(InlineSettings.ENABLED)
        ? SERVICES.stream().filter(service -> service.isEnabled(table)).toList()
        : List.of();
  }

  private static boolean notifyTimelineService(Table table, InstantTime commit) {
    try {
      CommitNotifications.send(table.settings(), table.location());
      return true;
    } catch (RuntimeException failure) {
      warn(commit, "its event has to wait for the timeline service's next look", failure);
      return false;
    }
  }

  private static void warn(InstantTime commit, String what, Throwable failure) {
    Optional<String> exhausted = Exhaustion.describe(failure);
    if (exhausted.isPresent()) {
      LOG.warn("Commit {} stands, but {}. {}", commit, what, exhausted.get());
    } else if (failure instanceof WindrowException) {
      LOG.warn("Commit {} stands, but {}. {}", commit, what, failure.getMessage());
    } else {
      LOG.warn("Commit {} stands, but {}.", commit, what, failure);
    }
  }
}
