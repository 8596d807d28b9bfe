package dev.windrow.simulation;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Whether Windrow cleans and archives in a run. Where it does not, a model of Hudi may. */
enum Housekeeping {
  HUDIS,
  ARCHIVAL_ONLY,
  CLEANING_AND_ARCHIVAL;

  private static final List<String> PATH_PARTS =
      List.of(
          ".clean",
          ".parquet",
          ".archive",
          "manifest_",
          "_version_",
          ".commit",
          ".replacecommit",
          ".requested",
          "draft-");

  static Housekeeping of(long seed) {
    return seed % 3 != 0 ? HUDIS : seed % 4 == 0 ? ARCHIVAL_ONLY : CLEANING_AND_ARCHIVAL;
  }

  boolean isWindrows() {
    return this != HUDIS;
  }

  boolean cleans() {
    return this == CLEANING_AND_ARCHIVAL;
  }

  Weather weather(Dice dice) {
    Weather weather = Weather.of(dice);
    return !isWindrows()
        ? weather
        : weather.withAtomicMoves(
            Stream.generate(() -> hotSpot(dice)).limit(dice.between(0, 3)).toList());
  }

  /** Both services at their tightest. */
  void choose(Map<String, String> settings, Dice dice) {
    if (isWindrows()) {
      settings.put(
          "windrow.services",
          cleans() ? "cluster,compact,clean,archive" : "cluster,compact,archive");
      settings.put("hoodie.keep.min.commits", "1");
      settings.put("hoodie.keep.max.commits", dice.oneOf(List.of("1", "3")));
      settings.put(
          "hoodie.clean.policy",
          cleans() && dice.chance(0.4) ? "KEEP_LATEST_COMMITS" : "KEEP_LATEST_FILE_VERSIONS");
      settings.put("hoodie.clean.commits.retained", "1");
      settings.put("hoodie.clean.fileversions.retained", "1");
    }
  }

  private static HotSpot hotSpot(Dice dice) {
    return new HotSpot(
        dice.oneOf(PATH_PARTS),
        dice.chance(0.5),
        dice.chance(0.4),
        dice.chance(0.5) ? HotSpot.Fault.PAUSE : dice.oneOf(List.of(HotSpot.Fault.values())));
  }
}
