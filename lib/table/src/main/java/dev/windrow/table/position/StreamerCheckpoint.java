package dev.windrow.table.position;

import dev.windrow.table.TableVersion;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The checkpoint in a commit, as Hudi Streamer stores it.
 *
 * @param text for a Kafka source, {@code TOPIC,0:OFFSET,1:OFFSET}
 * @param reset the value of Streamer's {@code --checkpoint}, or empty. Streamer obeys that flag
 *     again whenever the last checkpoint lacks its value, so every commit must repeat it.
 * @param ignore the same for {@code --ignore-checkpoint}
 */
record StreamerCheckpoint(String text, String reset, String ignore) {
  static final StreamerCheckpoint NONE = new StreamerCheckpoint("", "", "");

  private static final String FIRST_KEY = "deltastreamer.checkpoint.key";
  private static final String FIRST_RESET_KEY = "deltastreamer.checkpoint.reset_key";
  private static final String SECOND_KEY = "streamer.checkpoint.key.v2";
  private static final String SECOND_RESET_KEY = "streamer.checkpoint.reset.key.v2";
  private static final String IGNORE_KEY = "deltastreamer.checkpoint.ignore_key";
  private static final Pattern TOPIC = Pattern.compile("[\\w.-]+");
  private static final Pattern OFFSET = Pattern.compile("(\\d{1,9}):(\\d{1,18})");

  /** Like Streamer, takes either format on any table version, and prefers the second. */
  static Optional<StreamerCheckpoint> in(Map<String, String> extra) {
    return in(extra, SECOND_KEY, SECOND_RESET_KEY).or(() -> in(extra, FIRST_KEY, FIRST_RESET_KEY));
  }

  private static Optional<StreamerCheckpoint> in(
      Map<String, String> extra, String key, String resetKey) {
    return Optional.of(
            new StreamerCheckpoint(
                extra.getOrDefault(key, ""),
                extra.getOrDefault(resetKey, ""),
                extra.getOrDefault(IGNORE_KEY, "")))
        .filter(found -> !found.text.isEmpty() || !found.reset.isEmpty());
  }

  /** Empty if the checkpoint is that of another kind of source. */
  Optional<Position> position() {
    List<String> parts = List.of(text.split(",", -1));
    if (parts.size() < 2 || !TOPIC.matcher(parts.get(0)).matches()) {
      return Optional.empty();
    }
    Map<Integer, Long> offsets = new TreeMap<>();
    for (String part : parts.subList(1, parts.size())) {
      Matcher offset = OFFSET.matcher(part);
      if (!offset.matches()
          || offsets.put(Integer.valueOf(offset.group(1)), Long.valueOf(offset.group(2))) != null) {
        return Optional.empty();
      }
    }
    return Optional.of(new Position(parts.get(0), Optional.empty(), offsets, Map.of()));
  }

  /** The checkpoint of another position, with this one's flags. */
  StreamerCheckpoint at(Position position) {
    StringJoiner parts = new StringJoiner(",").add(position.topic());
    position.offsets().forEach((partition, offset) -> parts.add(partition + ":" + offset));
    return new StreamerCheckpoint(parts.toString(), reset, ignore);
  }

  /** Whether an operator told Streamer to leave the earlier checkpoint. */
  boolean overrides(StreamerCheckpoint earlier) {
    return (!reset.isEmpty() && !reset.equals(earlier.reset))
        || (!ignore.isEmpty() && !ignore.equals(earlier.ignore));
  }

  /** Replaces any checkpoint in a commit's extra metadata. */
  void putInto(Map<String, String> extra, TableVersion version) {
    List.of(FIRST_KEY, FIRST_RESET_KEY, SECOND_KEY, SECOND_RESET_KEY, IGNORE_KEY)
        .forEach(extra::remove);
    boolean isSecond = version.hasSecondCheckpointFormat();
    extra.put(isSecond ? SECOND_KEY : FIRST_KEY, text);
    if (!reset.isEmpty()) {
      extra.put(isSecond ? SECOND_RESET_KEY : FIRST_RESET_KEY, reset);
    }
    if (!ignore.isEmpty()) {
      extra.put(IGNORE_KEY, ignore);
    }
  }
}
