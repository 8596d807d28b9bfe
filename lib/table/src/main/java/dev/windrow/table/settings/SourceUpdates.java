package dev.windrow.table.settings;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The latest contents of the files that a process read at its start. Thread-safe. */
final class SourceUpdates {
  /**
   * Keyed by identity, so that a source filtered for one table is not replaced by the whole file.
   */
  private volatile Map<SettingSource, SettingSource> latest = Map.of();

  private volatile int revision;

  synchronized void replace(List<SettingSource> originals, List<SettingSource> changed) {
    IdentityHashMap<SettingSource, SettingSource> next = new IdentityHashMap<>();
    for (int index = 0; index < originals.size(); index++) {
      next.put(originals.get(index), changed.get(index));
    }
    latest = Collections.unmodifiableMap(next);
    revision++;
  }

  int revision() {
    return revision;
  }

  List<SettingSource> appliedTo(List<SettingSource> sources) {
    Map<SettingSource, SettingSource> now = latest;
    return sources.stream().map(source -> now.getOrDefault(source, source)).toList();
  }
}
