package dev.windrow.events;

import java.util.List;
import java.util.function.Consumer;

/** Shows each message to an observer once it has been passed on. */
public record ObservedOutbox(Outbox next, Consumer<Message> observer) implements Outbox {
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
