package dev.windrow.client.read;

import static java.util.stream.Collectors.joining;

import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Moments;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * How far a reader has come, written {@code TIME} or {@code TIME+SLOW+SLOW}.
 *
 * @param time a commit, which stands for its completion, or else a point in time
 * @param slow earlier commits that had not completed. Version 6 has only file times to tell that.
 */
public record Checkpoint(InstantTime time, List<InstantTime> slow) {
  static final Checkpoint START = new Checkpoint(new InstantTime("0"), List.of());

  private static final Pattern WITH_SLOW = Pattern.compile("\\d+(?:\\+\\d{14,})++");

  static Checkpoint parse(String text, ZoneId zone) {
    if (!WITH_SLOW.matcher(text.strip()).matches()) {
      return new Checkpoint(Moments.parse(text, zone), List.of());
    }
    List<InstantTime> times =
        Arrays.stream(text.strip().split("\\+", -1)).map(InstantTime::new).toList();
    return new Checkpoint(times.get(0), times.subList(1, times.size()));
  }

  InstantTime earliest() {
    return slow.stream()
        .filter(other -> other.isBefore(time))
        .min(Comparator.naturalOrder())
        .orElse(time);
  }

  @Override
  public String toString() {
    return time + slow.stream().map(other -> "+" + other).collect(joining());
  }
}
