package dev.windrow.embedded;

import dev.windrow.events.Message;
import dev.windrow.events.Outbox;
import java.util.List;
import java.util.function.Consumer;

/** Shows each message to an observer once it has been passed on. */
record ObservedOutbox(Outbox next, Consumer<Message> observer) implements Outbox {
  @Override
  public void send(List<? extends Message> messages) {
    next.send(messages);
    messages.forEach(observer);
  }

  @Override
  public void offer(Message message) {
    next.offer(message);
    observer.accept(message);
  }
}
