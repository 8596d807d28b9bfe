package dev.windrow.ingest;

import dev.windrow.table.Platform;
import dev.windrow.table.WindrowException;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ingests a topic into a table on threads of its own, until it is closed, is done or fails. */
public final class IngestWorker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(IngestWorker.class);
  private static final Duration TOPIC_LOOKS = Duration.ofSeconds(3);

  /** The time for a last commit, and then for its rollback. Supervisors usually allow 30 s. */
  private static final Duration STOP_WAIT = Duration.ofSeconds(20);

  private static final Duration ABORT_WAIT = Duration.ofSeconds(8);

  private final IngestContext context;
  private final PollLoop loop;
  private final Thread thread;
  private final Platform.Repetition looks;
  private volatile Optional<String> brokerProblem = Optional.empty();
  private volatile @Nullable Throwable fatalFailure;
  private volatile boolean isClosed;
  private volatile Instant lastAnswer = Platform.system().now();

  private IngestWorker(IngestContext context) {
    TopicState state = context.topic.describe();
    context.meters.topic = state;
    this.context = context;
    this.loop = new PollLoop(context, state);
    this.thread = new Thread(loop::run, "windrow-ingest");
    thread.setUncaughtExceptionHandler((failed, cause) -> fatalFailure = cause);
    this.looks = Platform.system().repeat(TOPIC_LOOKS, this::lookAtTopic);
  }

  /** Checks the table, the settings and the topic, and starts. */
  public static IngestWorker start(IngestJob job, MeterRegistry meters) {
    IngestContext context = new IngestContext(job, meters);
    try {
      IngestWorker worker = new IngestWorker(context);
      LOG.info(
          "Ingesting {} into {}, in the group {}.", job.topic(), job.location(), context.group);
      worker.thread.start();
      return worker;
    } catch (RuntimeException failure) {
      context.close();
      throw failure;
    }
  }

  /** Whether the worker has ended. It rethrows the failure that ended it, if there was one. */
  public boolean isDone() {
    boolean hasEnded = !thread.isAlive();
    Throwable cause = fatalFailure;
    if (cause != null && !(isClosed && cause instanceof CancellationException)) {
      throw cause instanceof RuntimeException failure ? failure : new IllegalStateException(cause);
    }
    return hasEnded;
  }

  /** The answer of the readiness probe. */
  public Optional<String> whyNotReady() {
    return thread.isAlive()
        ? brokerProblem.or(loop::problem)
        : Optional.of("Ingestion is not running.");
  }

  /** What a closed worker has committed. It throws if the worker or its last commit failed. */
  public IngestTotals outcome() {
    isDone();
    IngestMeters meters = context.meters;
    return new IngestTotals(
        (long) meters.committed.count(),
        (long) meters.records.count(),
        (long) meters.deadLetters.count(),
        context.deadLetters.name());
  }

  /** A consumer waits in silence for a broker that is away, so this is who tells of it. */
  private void lookAtTopic() {
    try {
      context.meters.topic = context.topic.describe();
      if (brokerProblem.isPresent()) {
        LOG.info("The topic {} can be read again.", context.topic.name());
      }
      brokerProblem = Optional.empty();
      lastAnswer = Platform.system().now();
    } catch (WindrowException failure) {
      if (brokerProblem.isEmpty() && !isClosed) {
        LOG.warn("{}", failure.getMessage());
      }
      brokerProblem = Optional.of("Kafka does not answer for the topic.");
      if (context.job.untilIdle() && context.isPastPatience(lastAnswer)) {
        fatalFailure = failure;
      }
    }
  }

  /** Commits what has been read, or gives it up if that takes too long, and leaves the group. */
  @Override
  public void close() {
    if (isClosed) {
      return;
    }
    isClosed = true;
    loop.stop();
    try {
      thread.join(STOP_WAIT.toMillis());
      if (thread.isAlive()) {
        LOG.warn("Giving up the last commit. Its records will be read again.");
        thread.interrupt();
        thread.join(ABORT_WAIT.toMillis());
      }
    } catch (InterruptedException interrupted) {
      thread.interrupt();
      Thread.currentThread().interrupt();
    }
    looks.close();
    context.close();
  }
}
