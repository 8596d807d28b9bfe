package dev.windrow.planner;

import dev.windrow.table.Table;
import dev.windrow.table.staging.SetAside;
import dev.windrow.table.view.FileSlice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files that have been set aside, each with the cause and the remedy. */
record Doubts(Map<String, String> reasonsByPath) {
  static Doubts on(Table table) {
    Map<String, String> reasons = new HashMap<>();
    for (SetAside note : SetAside.on(table)) {
      String reason = note.describe(table);
      note.files().forEach(file -> reasons.put(file.path(), reason));
    }
    return new Doubts(reasons);
  }

  /** The same slices, with those that have been set aside marked as not to be rewritten. */
  List<FileSlice> cast(List<FileSlice> slices) {
    if (reasonsByPath.isEmpty()) {
      return slices;
    }
    return slices.stream()
        .map(
            slice ->
                Optional.ofNullable(reasonsByPath.get(slice.asInput().firstPath()))
                    .map(slice::doubted)
                    .orElse(slice))
        .toList();
  }
}
