package dev.windrow.events.kafka;

import dev.windrow.events.DeadLetter;
import dev.windrow.events.Outbox;
import dev.windrow.events.Service;
import dev.windrow.events.TableMessage;
import dev.windrow.table.Platform;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.MalformedException;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one loop of every service: consume, handle, produce, commit the offsets. The service works on
 * a thread of its own while this one keeps the consumer in its group.
 */
public final class ServiceLoop {
  private static final Logger LOG = LoggerFactory.getLogger(ServiceLoop.class);
  private static final Duration TICK = Duration.ofMillis(100);

  private final Cluster cluster;
  private final Subscription subscription;
  private final Service service;
  private final Outbox outbox;
  private final MeterRegistry meters;
  private volatile boolean stopping;

  public ServiceLoop(
      Cluster cluster,
      Subscription subscription,
      Service service,
      Outbox outbox,
      MeterRegistry meters) {
    this.cluster = cluster;
    this.subscription = subscription;
    this.service = service;
    this.outbox = outbox;
    this.meters = meters;
  }

  public String name() {
    return subscription.service();
  }

  /** Runs until {@link #stop}, or until Kafka refuses this client. */
  public void run() {
    if (subscription.topics().isEmpty()) {
      while (!stopping) {
        service.catchUp();
        Platform.system().sleep(TICK);
      }
      return;
    }
    ExecutorService worker =
        Executors.newSingleThreadExecutor(work -> new Thread(work, "windrow-" + name() + "-work"));
    try (Inbox inbox = new Inbox(cluster, subscription)) {
      while (!stopping) {
        ConsumerRecords<String, byte[]> batch = inbox.take(TICK);
        waitFor(worker.submit(() -> work(batch)), inbox);
        if (!stopping) { // A stop may have cut the work short.
          inbox.done(batch);
        }
      }
    } catch (KafkaException failure) {
      service.stop();
      throw cluster.failure(failure);
    } finally {
      worker.shutdown();
    }
  }

  /** Lets the step in hand finish or cancel itself. Called from another thread. */
  public void stop() {
    stopping = true;
    service.stop();
  }

  private static void waitFor(Future<?> work, Inbox inbox) {
    while (true) {
      try {
        work.get(TICK.toMillis(), TimeUnit.MILLISECONDS);
        return;
      } catch (TimeoutException stillWorking) {
        inbox.keepAlive();
      } catch (ExecutionException bug) {
        throw new IllegalStateException(bug.getCause());
      } catch (InterruptedException interrupted) {
        Thread.currentThread().interrupt();
        throw new CancellationException("Stopped while a service worked.");
      }
    }
  }

  private void work(ConsumerRecords<String, byte[]> batch) {
    for (ConsumerRecord<String, byte[]> record : batch) {
      meters.counter("windrow.messages.received", "service", name()).increment();
      try {
        decode(record).ifPresent(service::handle);
      } catch (WindrowException failure) {
        // The timeline is the truth: a later look repeats whatever this message was for.
        LOG.warn("{}", failure.getMessage());
      }
    }
    service.catchUp();
  }

  private Optional<TableMessage> decode(ConsumerRecord<String, byte[]> record) {
    byte[] value = record.value() == null ? new byte[0] : record.value();
    try {
      return subscription.decoder().apply(value);
    } catch (MalformedException malformed) {
      String reason = String.valueOf(malformed.getMessage());
      LOG.warn(
          "Set aside offset {} of {}-{}: {}.",
          record.offset(),
          record.topic(),
          record.partition(),
          reason);
      meters.counter("windrow.messages.dead", "service", name()).increment();
      outbox.send(
          List.of(
              DeadLetter.of(record.topic(), record.partition(), record.offset(), reason, value)));
      return Optional.empty();
    }
  }
}
