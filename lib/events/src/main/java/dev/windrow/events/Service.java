package dev.windrow.events;

/** A service as its loop sees it. All calls but {@link #stop} come from one thread. */
public interface Service {
  /** Must be idempotent. */
  void handle(TableMessage message);

  /** Does what is due. Called after each batch of messages, and several times a second besides. */
  default void catchUp() {}

  /** Asks work in progress to end soon. Called from another thread. */
  default void stop() {}
}
