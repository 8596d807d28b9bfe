package dev.windrow.simulation;

import java.util.List;
import java.util.stream.Stream;

/**
 * One kind of step at which one kind of fault is very likely. A race between two processes needs
 * faults at two exact steps, which even rates seldom bring together.
 */
record HotSpot(String pathPart, boolean isDelete, boolean hasLanded, Fault fault) {
  enum Fault {
    HICCUP,
    PAUSE,
    CRASH,
    ERROR
  }

  private static final List<String> PATH_PARTS =
      List.of(
          "/heartbeat",
          ".staged",
          "manifest.json",
          "winners.json",
          "outcome-",
          "adoption.json",
          "draft-",
          ".CREATE",
          ".parquet",
          ".requested",
          ".inflight",
          ".replacecommit",
          ".rollback",
          "/lock");

  /** Lets two executors finish one group, and two committers choose between them. */
  private static final List<HotSpot> RIVALS =
      Stream.of(
              "/heartbeat",
              "/heartbeat",
              "/heartbeat",
              "manifest.json",
              "winners.json",
              "winners.json",
              "winners.json",
              ".CREATE")
          .map(part -> new HotSpot(part, false, false, Fault.HICCUP))
          .toList();

  static List<HotSpot> some(Dice dice) {
    if (dice.chance(0.15)) {
      return RIVALS;
    }
    return Stream.generate(() -> one(dice)).limit(dice.between(0, 6)).toList();
  }

  /** A fault just as a ring is written leaves it there while writers go on. */
  static List<HotSpot> atRings(Dice dice) {
    return dice.chance(0.6)
        ? List.of(
            new HotSpot(
                ".hashing_meta", false, dice.chance(0.8), dice.oneOf(List.of(Fault.values()))))
        : List.of();
  }

  private static HotSpot one(Dice dice) {
    Fault fault = dice.chance(0.4) ? Fault.PAUSE : dice.oneOf(List.of(Fault.values()));
    return new HotSpot(dice.oneOf(PATH_PARTS), dice.chance(0.2), dice.chance(0.4), fault);
  }

  boolean isAt(String verb, String path, boolean landed) {
    return landed == hasLanded && verb.equals("delete") == isDelete && path.contains(pathPart);
  }
}
