package dev.windrow.table;

import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.ListedFiles;
import java.util.Optional;

/** Fails transiently while a table's configuration file is truncated, as during an update. */
final class MetaFiles {
  private MetaFiles() {}

  /** Throws if the properties pass their checksum and yet lack some keys of their backup. */
  static void requireWholeProperties(ListedFiles files) {
    Optional<PropertiesFile> backup =
        files.read(TableProperties.PATH + PropertiesFile.BACKUP).map(PropertiesFile::of);
    if (backup.isPresent()
        && files
            .read(TableProperties.PATH)
            .map(PropertiesFile::of)
            .filter(file -> file.isChecked() && file.isTruncatedBeside(backup.get()))
            .isPresent()) {
      throw truncated(files, TableProperties.PATH);
    }
  }

  /** Hudi's library accepts a truncated file, and would then fail in the middle of a commit. */
  static void requireWholeForMetadataTable(Table table, ListedFiles files) {
    requireWhole(files, TableProperties.PATH);
    requireWhole(files, ".hoodie/metadata/" + TableProperties.PATH);
    table
        .properties()
        .get("hoodie.table.index.defs.path")
        .filter(path -> path.startsWith(".hoodie/"))
        .ifPresent(path -> requireJson(files, path));
    // The folder has just been listed, and where that is costly it is not listed again.
    if (!table.storage().supports(Capability.COSTLY_REQUESTS)
        || files.list(".hoodie/metadata/.hoodie").isEmpty()) {
      table.tables().metadataTable().requireUsable(table.storage());
    }
  }

  private static void requireWhole(ListedFiles files, String path) {
    Optional<PropertiesFile> file = files.read(path).map(PropertiesFile::of);
    Optional<PropertiesFile> backup =
        files.read(path + PropertiesFile.BACKUP).map(PropertiesFile::of);
    if (file.flatMap(found -> backup.filter(found::isTruncatedBeside)).isPresent()) {
      throw truncated(files, path);
    }
    if (file.filter(found -> !found.isPlausible()).isPresent()) {
      throw new TransientException(TableProperties.damage(files.locationOf(path)));
    }
  }

  private static void requireJson(ListedFiles files, String path) {
    try {
      files.read(path).filter(bytes -> bytes.length > 0).ifPresent(Json::parseObject);
    } catch (MalformedException damage) {
      throw new TransientException(
          "%s is damaged or still being written: %s. Restore it."
              .formatted(files.locationOf(path), damage.getMessage()),
          damage);
    }
  }

  private static TransientException truncated(ListedFiles files, String path) {
    return new TransientException(
        "%s is cut short, and Hudi would read it instead of its whole backup. Unless a writer is updating it now, move hoodie.properties.backup over it."
            .formatted(files.locationOf(path)));
  }
}
