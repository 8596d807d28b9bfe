package dev.windrow.table;

import dev.windrow.table.settings.Settings;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.Storages;
import dev.windrow.table.transaction.MetadataTable;
import java.util.Map;
import java.util.function.Function;

/**
 * Opens tables. This is where a process's settings, storage, clock and metadata-table bridge meet.
 *
 * @param storageAt gives the storage rooted at a path or Hadoop URI
 */
public record Tables(
    Settings settings,
    Function<String, Storage> storageAt,
    Platform platform,
    MetadataTable metadataTable) {

  /** Tables on real storage, by the real clock. */
  public static Tables onRealStorage(Settings settings, MetadataTable metadataTable) {
    Map<String, String> hadoop = settings.under(TableSettings.HADOOP_PREFIX);
    return new Tables(
        settings, location -> Storages.at(location, hadoop), Platform.system(), metadataTable);
  }

  /** The same, with these settings on top. */
  public Tables with(Map<String, String> overrides) {
    return new Tables(settings.with(overrides), storageAt, platform, metadataTable);
  }

  /** Reads the table's properties as they are now. Open it again for each piece of work. */
  public Table open(String location) {
    Storage storage = storageAt.apply(location);
    return new Table(this, storage, TableProperties.load(storage));
  }

  /** The one spelling of a location by which messages name its table. */
  public String canonical(String location) {
    return storageAt.apply(location).location();
  }
}
