package dev.windrow.timeline;

import dev.windrow.events.Link;
import dev.windrow.events.Outbox;
import dev.windrow.events.TimelineMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Appends events to one table's hash chain. */
final class ChainWriter {
  private final Outbox outbox;
  private final Consumer<TimelineMessage> onStored;
  private Link head = Link.NONE;
  private List<TimelineMessage> unconfirmed = List.of();

  ChainWriter(Outbox outbox, Consumer<TimelineMessage> onStored) {
    this.outbox = outbox;
    this.onStored = onStored;
  }

  /** Takes in a stored event. Of the branches that two watchers have left, the longest goes on. */
  void recall(TimelineMessage event) {
    if (event.link().sequence() >= head.sequence()) {
      head = event.link();
    }
    onStored.accept(event);
  }

  void send(List<TimelineMessage> events) {
    flush();
    List<TimelineMessage> chained = new ArrayList<>();
    Link last = head;
    for (TimelineMessage event : events) {
      TimelineMessage next = last.append(event);
      chained.add(next);
      last = next.link();
    }
    unconfirmed = chained;
    flush();
  }

  /** Any part of a failed send may have landed, so the very same events go out again. */
  void flush() {
    if (!unconfirmed.isEmpty()) {
      outbox.send(unconfirmed);
      unconfirmed.forEach(this::recall);
      unconfirmed = List.of();
    }
  }
}
