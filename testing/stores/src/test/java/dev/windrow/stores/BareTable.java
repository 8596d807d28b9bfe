package dev.windrow.stores;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.interop.SeaweedFs;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.storage.Storages;
import java.util.Map;

/** A table that has properties and nothing else, which is enough to be locked. */
record BareTable(String location, Map<String, String> hadoop) {
  BareTable {
    Storages.at(location, hadoop)
        .createIfAbsent(
            TableProperties.PATH, "hoodie.table.name=bare\nhoodie.table.version=9".getBytes(UTF_8));
  }

  static BareTable onS3() {
    return new BareTable(SeaweedFs.shared().newLocation(), SeaweedFs.shared().hadoopSettings());
  }

  Table open(Map<String, String> settings) {
    return open(settings, Platform.system());
  }

  Table open(Map<String, String> settings, Platform platform) {
    return new Tables(
            Settings.of(settings),
            place -> Storages.at(place, hadoop),
            platform,
            new HudiMetadataTable())
        .open(location);
  }
}
