package dev.windrow.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.events.kafka.SourceClients;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Takes bad records. A dead letter has the record's own key, value and headers, so that it can be
 * mended and sent again, and further headers with its origin and the cause.
 */
final class DeadLetterTopic implements AutoCloseable {
  private static final int MAX_CAUSE_CHARS = 1_000;

  /** What is kept of the key and the value of a record that this topic refuses as too large. */
  private static final int CUT_BYTES = 16 << 10;

  /** A record that cannot become a row. */
  record Letter(ConsumerRecord<byte[], byte[]> record, String cause) {
    Letter {
      cause = cause.length() > MAX_CAUSE_CHARS ? cause.substring(0, MAX_CAUSE_CHARS) : cause;
    }

    String describe() {
      return "offset %d of %s-%d: %s"
          .formatted(
              record.offset(), record.topic(), record.partition(), cause.replaceFirst("\\.$", ""));
    }
  }

  private final SourceClients clients;
  private final String name;
  private final String table;
  private @Nullable Producer<byte[], byte[]> producer;

  DeadLetterTopic(SourceClients clients, String name, String table) {
    this.clients = clients;
    this.name = name;
    this.table = table;
  }

  String name() {
    return name;
  }

  /** Returns once the broker has acknowledged them all. The first call creates the topic. */
  void send(List<Letter> letters) {
    try {
      Producer<byte[], byte[]> sender = connect();
      List<Future<RecordMetadata>> answers = new ArrayList<>();
      for (Letter letter : letters) {
        Future<RecordMetadata> answer = sender.send(whole(letter));
        // Each send waits for a broker that is away, so the first failure must end the loop.
        answers.add(answer);
        if (answer.isDone()) {
          isAccepted(answer);
        }
      }
      for (int i = 0; i < letters.size(); i++) {
        if (!isAccepted(answers.get(i))) {
          clients.await(sender.send(cut(letters.get(i))));
        }
      }
    } catch (KafkaException | WindrowException failure) {
      close();
      WindrowException cause =
          failure instanceof WindrowException known && known.getCause() == null
              ? known
              : clients.failure(failure);
      String message =
          "Cannot send bad records to the topic %s. %s".formatted(name, cause.getMessage());
      throw cause instanceof TransientException
          ? new TransientException(message, failure)
          : new WindrowException(message, failure);
    }
  }

  private Producer<byte[], byte[]> connect() {
    if (producer == null) {
      clients.cluster().createMissing(List.of(name));
      producer = clients.newProducer();
    }
    return producer;
  }

  /** Returns false for a letter that is too large, and throws any other failure. */
  private boolean isAccepted(Future<RecordMetadata> answer) {
    try {
      clients.await(answer);
      return true;
    } catch (TransientException failure) {
      if (SourceClients.isCausedBy(failure, RecordTooLargeException.class)) {
        return false;
      }
      throw failure;
    }
  }

  private ProducerRecord<byte[], byte[]> whole(Letter letter) {
    ConsumerRecord<byte[], byte[]> record = letter.record();
    return withOrigin(
        new ProducerRecord<>(
            name, null, record.key(), record.value(), List.of(record.headers().toArray())),
        letter);
  }

  private ProducerRecord<byte[], byte[]> cut(Letter letter) {
    ConsumerRecord<byte[], byte[]> record = letter.record();
    ProducerRecord<byte[], byte[]> cut =
        new ProducerRecord<>(name, startOf(record.key()), startOf(record.value()));
    add(cut.headers(), "cut.from", record.serializedValueSize());
    return withOrigin(cut, letter);
  }

  private static byte @Nullable [] startOf(byte @Nullable [] bytes) {
    return bytes == null ? null : Arrays.copyOf(bytes, Math.min(bytes.length, CUT_BYTES));
  }

  private ProducerRecord<byte[], byte[]> withOrigin(
      ProducerRecord<byte[], byte[]> sent, Letter letter) {
    Headers headers = sent.headers();
    add(headers, "topic", letter.record().topic());
    add(headers, "partition", letter.record().partition());
    add(headers, "offset", letter.record().offset());
    add(headers, "timestamp", letter.record().timestamp());
    add(headers, "table", table);
    add(headers, "cause", letter.cause());
    return sent;
  }

  private static void add(Headers headers, String name, Object value) {
    headers.remove("windrow." + name).add("windrow." + name, value.toString().getBytes(UTF_8));
  }

  @Override
  public void close() {
    if (producer != null) {
      producer.close(Duration.ZERO);
      producer = null;
    }
  }
}
