package dev.windrow.table.timeline;

import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of one timeline file: one state of one instant.
 *
 * @param completion the completion time, where the name has one
 */
public record InstantFile(
    InstantTime time, Action action, State state, Optional<InstantTime> completion) {
  /** Orders files by instant, and an instant's files as they were written. */
  public static final Comparator<InstantFile> ORDER =
      Comparator.comparing(InstantFile::time)
          .thenComparing(file -> file.action().completesAs())
          .thenComparing(InstantFile::state)
          .thenComparing(InstantFile::name);

  private static final Pattern NAME =
      Pattern.compile("(\\d+)(?:_(\\d+))?\\.([a-z]+)(?:\\.(requested|inflight))?");

  public static InstantFile requested(InstantTime time, Action action) {
    return new InstantFile(time, action, State.REQUESTED, Optional.empty());
  }

  public static InstantFile inflight(InstantTime time, Action action) {
    return new InstantFile(time, action, State.INFLIGHT, Optional.empty());
  }

  public static InstantFile completed(
      InstantTime time, Action action, Optional<InstantTime> completion) {
    return new InstantFile(time, action.completesAs(), State.COMPLETED, completion);
  }

  /** Parses a name, or gives nothing for the other files in a timeline's folder. */
  public static Optional<InstantFile> parse(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    }
    InstantTime time = new InstantTime(parts.group(1));
    String pending = parts.group(4);
    if (pending == null && parts.group(3).equals("inflight")) {
      return Optional.of(inflight(time, Action.COMMIT));
    }
    State state =
        pending == null ? State.COMPLETED : State.valueOf(pending.toUpperCase(Locale.ROOT));
    Optional<InstantTime> completion = Optional.ofNullable(parts.group(2)).map(InstantTime::new);
    return Action.of(parts.group(3))
        .map(action -> new InstantFile(time, action, state, completion))
        .filter(file -> file.name().equals(name));
  }

  public String name() {
    return switch (state) {
      case REQUESTED -> time + "." + action.word() + ".requested";
      // Hudi sees an inflight commit only under this name, which has no action in it.
      case INFLIGHT -> time + (action == Action.COMMIT ? "" : "." + action.word()) + ".inflight";
      case COMPLETED -> time + completion.map(at -> "_" + at).orElse("") + "." + action.word();
    };
  }

  @Override
  public String toString() {
    return name();
  }
}
