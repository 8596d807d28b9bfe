package dev.windrow.events;

import java.util.List;

/** Where a service's core puts its messages: Kafka, or the next core in the same process. */
public interface Outbox {
  /**
   * Returns once all are stored, in order within each table and topic.
   *
   * @throws TransientException if any may not be
   */
  void send(List<? extends Message> messages);

  /** Sends a message that nobody would miss, without waiting or failing. */
  default void offer(Message message) {
    send(List.of(message));
  }
}
