package dev.windrow.table.maintenance;

import dev.windrow.table.codec.NoteFiles;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Heartbeat;
import dev.windrow.table.transaction.Markers;
import java.util.List;
import java.util.Set;

/** What a write leaves below {@code .hoodie}, apart from its instant. */
public final class SideFiles {
  private static final List<String> FOLDERS = List.of(".hoodie/.schema", ".hoodie/.bucket_index");

  private SideFiles() {}

  /** Deletes a plan's staging folder, after which no committer can move a file into the table. */
  public static void deleteStaging(Storage table, InstantTime plan) {
    table.deleteTree(NoteFiles.FOLDER + "/" + plan);
  }

  /**
   * Deletes the schemas, hash rings and bucket counts of these writes. Writers would take each for
   * that of an archived commit once its instant has left the timeline.
   */
  public static void deleteDefinitions(Storage table, Set<InstantTime> writes) {
    for (String folder : FOLDERS) {
      table.deleteFiles(
          table.listTree(folder).stream()
              .filter(
                  file ->
                      InstantTime.parse(RelativePaths.name(file.name()).replaceFirst("[._].*", ""))
                          .filter(writes::contains)
                          .isPresent())
              .map(file -> folder + "/" + file.name())
              .sorted()
              .toList());
    }
  }

  public static void deleteMarkersAndHeartbeat(Storage table, InstantTime write) {
    new Markers(table, write).deleteAll();
    new Heartbeat(table, write).stop();
  }
}
