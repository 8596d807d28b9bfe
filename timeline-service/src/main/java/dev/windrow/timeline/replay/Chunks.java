package dev.windrow.timeline.replay;

import dev.windrow.events.TimelineMessage.InstantChanged;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Puts instant files together from their events, which may come in any order and repeatedly. */
final class Chunks {
  /** A file, and the addresses of the records that hold it. */
  @SuppressWarnings("ArrayRecordComponent") // Passed on, never compared.
  record Whole(byte[] content, long[] addresses, long modifiedMillis) {}

  private record Sending(String fileName, long modified, long bytes, int chunks) {}

  private record Part(ByteBuffer content, long address) {}

  private final Map<Sending, SortedMap<Integer, Part>> incomplete = new HashMap<>();

  /** The file, if this event is the last that it needed. */
  Optional<Whole> add(InstantChanged event, long address) {
    Part part = new Part(event.content(), address);
    if (event.chunks() == 1) {
      return Optional.of(join(List.of(part), event.at()));
    }
    Sending sending = new Sending(event.fileName(), event.at(), event.fileBytes(), event.chunks());
    SortedMap<Integer, Part> parts = incomplete.computeIfAbsent(sending, first -> new TreeMap<>());
    parts.put(event.chunk(), part);
    if (parts.size() < event.chunks()) {
      return Optional.empty();
    }
    incomplete.remove(sending);
    return Optional.of(join(parts.values(), event.at()));
  }

  private static Whole join(Collection<Part> parts, long modifiedMillis) {
    int length = 0;
    for (Part part : parts) {
      length += part.content().remaining();
    }
    ByteBuffer content = ByteBuffer.allocate(length);
    long[] addresses = new long[parts.size()];
    int next = 0;
    for (Part part : parts) {
      content.put(part.content().duplicate());
      addresses[next++] = part.address();
    }
    return new Whole(content.array(), addresses, modifiedMillis);
  }
}
