package dev.windrow.events;

import java.util.List;
import java.util.function.Consumer;

/** One table's records in the audit log. It can be read any number of times, and only grows. */
public interface EventLog {
  /** Gives the records in order, from the first to the last that was there at the call. */
  void forEach(Consumer<StoredEvent> action);

  /** A log in memory, of the timeline's messages among these. */
  static EventLog of(List<? extends Message> messages) {
    return ofRecords(
        messages.stream()
            .filter(TimelineMessage.class::isInstance)
            .map(MessageCodec::encode)
            .toList());
  }

  /** A log in memory, of these record values. */
  static EventLog ofRecords(List<byte[]> values) {
    return action -> {
      for (int offset = 0; offset < values.size(); offset++) {
        action.accept(new StoredEvent(0, offset, values.get(offset)));
      }
    };
  }
}
