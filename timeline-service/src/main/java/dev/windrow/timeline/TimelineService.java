package dev.windrow.timeline;

import static java.util.Objects.requireNonNull;

import dev.windrow.events.Message;
import dev.windrow.events.Outbox;
import dev.windrow.events.PlanMessage.TableWatched;
import dev.windrow.events.Service;
import dev.windrow.events.TableFailure;
import dev.windrow.events.TableMessage;
import dev.windrow.events.TableScheduler;
import dev.windrow.events.TimelineMessage;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.timeline.signing.SignaturePolicy;
import dev.windrow.timeline.signing.SigningKeys;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Watches one table and publishes its timeline's changes. */
public final class TimelineService implements Service {
  static final String NAME = "timeline-service";
  private static final Logger LOG = LoggerFactory.getLogger(TimelineService.class);

  private final Tables tables;
  private final String location;
  private final Outbox outbox;
  private final MeterRegistry meters;
  private final TableScheduler scheduler;
  private final TableWatcher watcher;
  private final PollPace pace;

  /** The table as the last look found it, unless that look failed. */
  private Optional<Table> known = Optional.empty();

  private int revision;
  private volatile ServingMode mode = ServingMode.SERVED;

  public TimelineService(Tables tables, String location, Outbox outbox, MeterRegistry meters) {
    this(tables, location, outbox, meters, SigningKeys.of(tables.settings()), Optional::empty);
  }

  /** For a found table, the supplier gives the time between looks while it is idle. */
  TimelineService(
      Tables tables,
      String location,
      Outbox outbox,
      MeterRegistry meters,
      SigningKeys keys,
      Supplier<Optional<Duration>> idleInLake) {
    this.tables = tables;
    this.location = tables.canonical(location);
    this.outbox = outbox;
    this.meters = meters;
    this.scheduler = new TableScheduler(NAME, tables.platform(), meters);
    Optional<Instant> unsignedUntil = tables.settings().get(SignaturePolicy.UNSIGNED_UNTIL);
    this.watcher =
        new TableWatcher(outbox, new SignaturePolicy(this.location, keys, unsignedUntil));
    this.pace = new PollPace(tables.platform(), idleInLake);
    this.revision = tables.settings().revision();
    scheduler.prompt(this.location);
  }

  /** Recovers state from an earlier run's event, so that the event is not published again. */
  public void recover(Message message) {
    if (message instanceof TimelineMessage event && event.table().equals(location)) {
      watcher.recover(event);
    }
  }

  @Override
  public void handle(TableMessage callback) {
    prompt(callback.table());
  }

  /**
   * Requests an immediate poll. Thread-safe. A writer may spell or mount the table's location
   * differently, so only the last folder's name is compared, and the path is never opened.
   *
   * @return whether this table has that name
   */
  public boolean prompt(String basePath) {
    boolean matches = folderOf(location).equals(folderOf(basePath));
    if (matches) {
      pace.notePrompt();
      scheduler.prompt(location);
    }
    return matches;
  }

  static String folderOf(String basePath) {
    return RelativePaths.name(basePath.replaceFirst("/$", ""));
  }

  /** Whether the table was only observed at the last look, and so has no events. */
  boolean isObserving() {
    return mode.isObserved();
  }

  /** Reports that the event log has lost records, so that it is refilled. Thread-safe. */
  void noteLoss(String loss) {
    if (watcher.noteLoss(loss)) {
      scheduler.prompt(location);
    }
  }

  @Override
  public boolean hasDueWork() {
    return scheduler.hasDueVisit() || revision != tables.settings().revision();
  }

  @Override
  public void runDueWork() {
    if (revision != tables.settings().revision()) {
      revision = tables.settings().revision();
      known = Optional.empty();
      pace.askForReminder();
      scheduler.prompt(location);
    }
    scheduler.visitDue(due -> poll());
  }

  /** Whether the event log is up to date with exactly this timeline. */
  public boolean hasPublished(Timeline timeline) {
    return watcher.hasPublished(timeline);
  }

  Optional<TableFailure> tableFailure() {
    return scheduler.tableFailure(location);
  }

  private Optional<Duration> poll() {
    Optional<Table> last = known.filter(table -> pace.slowsDown() && !pace.isReminderDue());
    known = Optional.empty();
    // An idle table costs this one listing. Any change may be an upgrade, so it is opened again.
    Optional<Timeline> unchanged = last.map(Table::readTimeline).filter(pace::isUnchanged);
    Table table = unchanged.isPresent() ? last.orElseThrow() : tables.open(location);
    if (unchanged.isEmpty() && updateMode(table).isObserved()) {
      return Optional.of(PollPace.WHILE_OBSERVED);
    }
    if (pace.isReminderDue()) {
      outbox.send(List.of(new TableWatched(location, tables.platform().now().toEpochMilli())));
      pace.noteReminder();
    }
    Timeline timeline =
        requireNonNull(
            meters
                .timer("windrow.timeline.looks")
                .record(() -> watcher.poll(table, () -> unchanged.orElseGet(table::readTimeline))));
    known = Optional.of(table);
    return Optional.of(pace.afterLook(table, timeline, watcher.hasPublished(timeline)));
  }

  /** Notes whether the table is served or observed now, and logs a change. */
  private ServingMode updateMode(Table table) {
    ServingMode before = mode;
    mode = ServingMode.of(table);
    if (before.isObserved() && !mode.isObserved()) {
      LOG.info("{} is served from now on.", location);
    } else if (mode != before && !before.isObserved()) {
      // A lake may have thousands of such tables, so only one that was served gets a line.
      LOG.atLevel(pace.hasReminded() ? Level.WARN : Level.DEBUG)
          .log("{} is only observed, because {}.", location, mode.reason());
    }
    return mode;
  }
}
