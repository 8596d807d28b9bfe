package dev.windrow.bench;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.view.FileSystemView;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Opens the benchmark's tables through Windrow's own library. */
final class LocalTables {
  static final Tables TABLES = Tables.onRealStorage(Settings.of(Map.of()), new HudiMetadataTable());

  private LocalTables() {}

  static Table open(Path folder) {
    return TABLES.open(folder.toString());
  }

  /** The base files that a reader sees now. */
  static List<Path> liveFiles(Path folder) {
    Table table = open(folder);
    return new FileSystemView(table, table.readTimeline())
        .latestSlices().stream().map(slice -> folder.resolve(slice.asInput().basePath())).toList();
  }
}
