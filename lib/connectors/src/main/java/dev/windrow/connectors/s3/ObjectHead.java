package dev.windrow.connectors.s3;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * What the server says of an object besides its bytes.
 *
 * @param tag the entity tag, which changes when the bytes do
 */
record ObjectHead(long length, Instant modified, String tag, Map<String, String> metadata) {
  /** The name of the metadata that holds the id of the write that made an object. */
  static final String WRITE_ID = "windrow-write";

  /** Some servers change the case of the names. */
  Optional<String> get(String name) {
    return metadata.entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findAny();
  }

  boolean isWrittenBy(UUID write) {
    return get(WRITE_ID).filter(write.toString()::equals).isPresent();
  }

  /** Some servers quote a tag in a header, and not in a listing. */
  boolean hasTag(String other) {
    return tag.replace("\"", "").equals(other.replace("\"", ""));
  }
}
