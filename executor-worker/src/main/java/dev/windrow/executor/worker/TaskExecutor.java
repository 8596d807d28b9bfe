package dev.windrow.executor.worker;

import static java.util.Objects.requireNonNull;

import dev.windrow.events.Outbox;
import dev.windrow.events.ResultMessage.GroupFailed;
import dev.windrow.events.ResultMessage.GroupFinished;
import dev.windrow.events.ResultMessage.GroupProgress;
import dev.windrow.events.RewriteTask;
import dev.windrow.events.Service;
import dev.windrow.events.TableMessage;
import dev.windrow.events.kafka.KafkaCluster;
import dev.windrow.events.kafka.Subscription;
import dev.windrow.services.lake.ServingMode;
import dev.windrow.services.plan.GroupRewrite;
import dev.windrow.services.plan.PendingPlan;
import dev.windrow.services.plan.PlanKinds;
import dev.windrow.services.plan.RewriteResult;
import dev.windrow.services.staging.Attempt;
import dev.windrow.services.staging.Manifest;
import dev.windrow.services.staging.Staging;
import dev.windrow.table.Exhaustion;
import dev.windrow.table.Numbers;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.Timeline;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out tasks, one at a time. It writes only inside its own attempt's folder. */
public final class TaskExecutor implements Service {
  public static final String NAME = "executor";

  private static final Logger LOG = LoggerFactory.getLogger(TaskExecutor.class);
  private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(250);
  private static final int BEATS_PER_LEASE = 5;

  private final Tables tables;

  /** The host name comes from the environment, since the JDK would ask a name server. */
  private final String identity =
      "pid %s on %s"
          .formatted(
              ProcessHandle.current().pid(), System.getenv().getOrDefault("HOSTNAME", "this host"));

  private final Outbox outbox;
  private final MeterRegistry meters;
  private final PlanTimelines timelines;
  private volatile boolean stopping;

  public TaskExecutor(Tables tables, Outbox outbox, MeterRegistry meters) {
    this(tables, outbox, meters, new PlanTimelines());
  }

  /** An executor that shares timelines with the others of its process. */
  public TaskExecutor(Tables tables, Outbox outbox, MeterRegistry meters, PlanTimelines timelines) {
    this.timelines = timelines;
    this.tables = tables;
    this.outbox = outbox;
    this.meters = meters;
  }

  public static Subscription subscription(KafkaCluster cluster) {
    return Subscription.toTasks(NAME, cluster);
  }

  @Override
  public void handle(TableMessage message) {
    if (!(message instanceof RewriteTask task) || stopping) {
      return;
    }
    Table table = tables.open(task.table());
    if (ServingMode.of(table).isObserved()) {
      count("unwanted");
      return;
    }
    PlanTimelines.Loan loan = timelines.borrow(table, task.plan());
    Timeline timeline = loan.timeline();
    Optional<Plan> plan =
        timeline
            .pendingPlan(task.plan())
            .filter(Plan::isOwnedByWindrow)
            .filter(pending -> task.group() >= 0 && task.group() < pending.groups().size());
    if (plan.isEmpty()) {
      count("unwanted");
      return;
    }
    Staging staging = PendingPlan.stagingOf(table, task.plan(), plan.get());
    if (isEarly(table, timeline, plan.get(), task) || !isWanted(table, staging, task.group())) {
      count("unwanted");
      timelines.giveBack(loan);
      return;
    }
    Attempt attempt = staging.attempt(task.group(), tables.platform().randomUuid().toString());
    // After a failure the table is read afresh, since its files may have been mended.
    if (execute(new GroupRewrite(table, timeline, plan.get(), task, attempt))) {
      timelines.giveBack(loan);
    }
  }

  @Override
  public void stop() {
    stopping = true;
  }

  /** The committer sends the task again once no write can add to its inputs. */
  private static boolean isEarly(Table table, Timeline timeline, Plan plan, RewriteTask task) {
    return !PlanKinds.of(plan)
        .commitRules()
        .awaitedBeforeRewrite(table, timeline, task.plan())
        .isEmpty();
  }

  /** A task may come twice or late. Doing it twice would be harmless, but wasteful. */
  private boolean isWanted(Table table, Staging staging, int group) {
    Duration lease = table.settings().get(TableSettings.LEASE);
    List<Attempt> attempts = staging.attempts(group);
    // The limit is checked here too, since Kafka redelivers a task that killed its executor.
    return staging.outcome().isEmpty()
        && staging.winnersSince().isEmpty()
        && attempts.size() < table.settings().get(Attempt.LIMIT)
        && attempts.stream()
            .noneMatch(
                other -> other.manifest().isPresent() || other.isRunning(tables.platform(), lease));
  }

  /** Returns whether the attempt finished. */
  private boolean execute(GroupRewrite rewrite) {
    Attempt attempt = rewrite.attempt();
    RewriteTask task = rewrite.task();
    attempt.start();
    Manifest manifest;
    try {
      manifest = runWithHeartbeat(rewrite).toManifest(task, attempt, identity);
    } catch (CancellationException cancelled) {
      attempt.discard();
      count("cancelled");
      return false;
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError | LinkageError failure) {
      fail(task, attempt, failure);
      return false;
    }
    attempt.finish(manifest);
    GroupFinished finished = GroupFinished.of(task, attempt.id(), identity, manifest.files());
    count("finished");
    meters.counter("windrow.executor.rows").increment((double) finished.rows());
    meters.counter("windrow.executor.bytes.read").increment((double) task.bytes());
    meters.counter("windrow.executor.bytes.written").increment((double) finished.bytes());
    for (WriteStat file : manifest.files()) {
      meters.timer("windrow.executor.file.creation").record(Duration.ofMillis(file.createMillis()));
    }
    LOG.info(
        "Rewrote group {} of plan {} of {}: {}.",
        task.group(),
        task.plan(),
        task.table(),
        Numbers.count(finished.rows(), "row"));
    outbox.send(List.of(finished));
    return true;
  }

  private RewriteResult runWithHeartbeat(GroupRewrite rewrite) {
    Platform platform = tables.platform();
    RewriteTask task = rewrite.task();
    Duration lease = rewrite.table().settings().get(TableSettings.LEASE);
    AtomicBoolean planEnded = new AtomicBoolean();
    AtomicReference<Instant> lastReport = new AtomicReference<>(Instant.EPOCH);
    Runnable beat = () -> planEnded.compareAndSet(false, !rewrite.attempt().beat());
    try (Platform.Repetition heartbeat = platform.repeat(lease.dividedBy(BEATS_PER_LEASE), beat)) {
      return PlanKinds.of(rewrite.plan())
          .rewrite(
              rewrite,
              (done, total) -> {
                if (stopping || planEnded.get()) {
                  throw new CancellationException();
                }
                if (platform.isStale(requireNonNull(lastReport.get()), PROGRESS_INTERVAL)) {
                  lastReport.set(platform.now());
                  outbox.offer(
                      new GroupProgress(
                          task.table(), task.plan(), task.group(), identity, done, total));
                }
              });
    }
  }

  /** Records the failure. The committer decides what follows, and tells the operator. */
  private void fail(RewriteTask task, Attempt attempt, Throwable cause) {
    Optional<String> exhaustion = Exhaustion.describe(cause);
    boolean expected = cause instanceof WindrowException && exhaustion.isEmpty();
    String reason =
        exhaustion.orElseGet(
            () -> expected ? String.valueOf(cause.getMessage()) : cause.toString());
    if (!expected && exhaustion.isEmpty()) {
      LOG.error(
          "Group {} of plan {} of {} failed.", task.group(), task.plan(), task.table(), cause);
    }
    boolean permanent = expected && !(cause instanceof TransientException);
    attempt.fail(new Attempt.Failure(reason, permanent));
    count("failed");
    GroupFailed failed =
        new GroupFailed(
            task.table(), task.plan(), task.group(), attempt.id(), identity, reason, permanent);
    outbox.send(List.of(failed));
  }

  private void count(String result) {
    meters.counter("windrow.executor.tasks", "result", result).increment();
  }
}
