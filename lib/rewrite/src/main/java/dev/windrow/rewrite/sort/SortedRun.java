package dev.windrow.rewrite.sort;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/** A stretch of the input, sorted and spilled: its keys, and its columns by their index. */
record SortedRun(SpilledColumn keys, Map<Integer, SpilledColumn> columns) {
  SpilledColumn column(int index) {
    return requireNonNull(columns.get(index));
  }
}
