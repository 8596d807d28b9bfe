package dev.windrow.events;

/** A worker's logic, free of Kafka. No two calls run at once, apart from {@link #stop}. */
public interface Service {
  /** Handles one message. This must be idempotent, since messages can repeat. */
  void handle(TableMessage message);

  /** Does the work that is due. Runs after each batch of messages, and several times a second. */
  default void runDueWork() {}

  /** Whether {@link #runDueWork} may have something to do. It must be quick, and never blocks. */
  default boolean hasDueWork() {
    return true;
  }

  /** Asks work in progress to end soon. Called from another thread. */
  default void stop() {}
}
