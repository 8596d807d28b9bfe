package dev.windrow.cli.serve;

import dev.windrow.services.lake.LakeSettings;
import dev.windrow.services.lake.TableFinder;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.storage.LocalStorage;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The lakes of a command that runs services. */
final class LakeFlags {
  @Option(
      names = "--lake",
      paramLabel = "ROOT",
      arity = "1..*",
      description =
          "A folder or URI with tables at any depth. Those whose settings name"
              + " hoodie.write.lock.provider are served, and the others only observed.")
  List<String> roots = new ArrayList<>();

  @Option(names = "--observe", description = "Report on every table, and write to none.")
  boolean observes;

  /** Returns the settings that these flags stand for, together with those of other flags. */
  Map<String, String> settingsWith(List<Map<String, String>> others) {
    Map<String, String> settings = new HashMap<>();
    others.forEach(settings::putAll);
    for (String root : roots) {
      if (root.isBlank() || root.contains(",")) {
        throw new SettingException(
            "--lake is '%s', but a root must not be empty or have a comma.".formatted(root));
      }
    }
    if (!roots.isEmpty()) {
      settings.put(LakeSettings.ROOTS.key(), String.join(",", roots));
    }
    if (observes) {
      settings.put(LakeSettings.OBSERVE.key(), "true");
    }
    return settings;
  }

  /** Refuses a root that has a login in it, or is a local folder that does not exist. */
  static void check(Tables tables) {
    for (String root : tables.settings().get(LakeSettings.ROOTS)) {
      TableStartupChecks.requireNoLogin(root);
      Storage storage = TableFinder.open(tables, root);
      if (storage instanceof LocalStorage
          && storage.stat("").filter(StorageEntry::isFolder).isEmpty()) {
        throw new WindrowException("The lake %s is not a folder.".formatted(root));
      }
    }
  }
}
