package dev.windrow.testkit;

import dev.windrow.events.Message;
import dev.windrow.events.MessageCodec;
import dev.windrow.events.Outbox;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An outbox that keeps what it is sent, after a trip through the wire format. */
public final class SentMessages implements Outbox {
  private final List<Message> messages = new CopyOnWriteArrayList<>();

  @Override
  public void send(List<? extends Message> more) {
    more.forEach(message -> messages.add(MessageCodec.decode(MessageCodec.encode(message))));
  }

  public <T extends Message> List<T> of(Class<T> type) {
    return messages.stream().filter(type::isInstance).map(type::cast).toList();
  }

  public void clear() {
    messages.clear();
  }
}
