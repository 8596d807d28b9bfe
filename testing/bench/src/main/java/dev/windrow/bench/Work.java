package dev.windrow.bench;

import java.util.Map;
import java.util.TreeMap;

/** A way to lay out the trips table. */
enum Work {
  MERGE("Merge", "", "linear"),
  SORT("Sort by rider", "rider", "linear"),
  Z_ORDER("Z-order", "begin_lat,begin_lon", "z-order"),
  HILBERT("Hilbert", "begin_lat,begin_lon", "hilbert");

  private final String label;
  private final String columns;
  private final String layout;

  Work(String label, String columns, String layout) {
    this.label = label;
    this.columns = columns;
    this.layout = layout;
  }

  String label() {
    return label;
  }

  /** The sort columns with commas, or empty text. */
  String columns() {
    return columns;
  }

  /** The settings that ask for it, which Hudi and Windrow spell alike. */
  Map<String, String> settings() {
    Map<String, String> settings =
        new TreeMap<>(Map.of("hoodie.parquet.compression.codec", "gzip"));
    if (this != MERGE) {
      settings.put("hoodie.clustering.plan.strategy.sort.columns", columns);
      settings.put("hoodie.layout.optimize.strategy", layout);
    }
    return settings;
  }

  String layout() {
    return layout;
  }
}
