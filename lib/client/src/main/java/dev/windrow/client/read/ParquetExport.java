package dev.windrow.client.read;

import dev.windrow.rewrite.ExportWriter;
import dev.windrow.rewrite.OutputFile;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Interrupts;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Writes the rows of a read to one new Parquet file, which appears whole or not at all. */
public final class ParquetExport {
  private ParquetExport() {}

  /**
   * The location is a path or URI outside the table. An interrupt ends the export, and leaves no
   * file.
   */
  public static ScanReport write(ReadPlan plan, String location) {
    Table table = plan.table();
    int slash = location.lastIndexOf('/');
    String name = location.substring(slash + 1);
    Storage folder = table.storageAt(slash < 0 ? "." : location.substring(0, slash + 1));
    requireFree(table, folder, name, location);
    String draft = "." + UUID.randomUUID() + ".windrow-export";
    SliceScanner scanner = new SliceScanner(plan);
    try (RewriteThreads workers = scanner.newThreads();
        ExportWriter file =
            new ExportWriter(
                folder,
                new OutputFile(draft, name, Optional.of(name)),
                plan.rowType(),
                RewriteSettings.from(table.settings()),
                workers)) {
      ScanReport report =
          scanner.forEachBatch(
              workers,
              batch -> {
                Interrupts.check();
                file.add(batch);
              });
      file.finish();
      if (!folder.moveIfAbsent(draft, name)) {
        throw refusal(location, "it exists already");
      }
      return report;
    } catch (RuntimeException failure) {
      if (Interrupts.isPending()) {
        throw new WindrowException("Stopped before %s was written.".formatted(location), failure);
      }
      throw failure;
    } finally {
      Interrupts.runDeferred(() -> folder.delete(draft));
    }
  }

  private static void requireFree(Table table, Storage folder, String name, String location) {
    if (Set.of("", ".", "..").contains(name)) {
      throw refusal(location, "it names a folder, not a file");
    }
    // Only a local folder that exists is known by its real path, without links.
    if (folder.location().startsWith("file:")
        && !folder.stat("").map(StorageEntry::isFolder).orElse(false)) {
      throw refusal(location, "its folder does not exist");
    }
    if (withoutScheme(folder).startsWith(withoutScheme(table.storage()))) {
      throw refusal(location, "it lies inside the table, where readers would take it for data");
    }
    if (folder.exists(name)) {
      throw refusal(location, "it exists already");
    }
  }

  /** One folder may go by several schemes, such as s3 and s3a. */
  private static String withoutScheme(Storage storage) {
    return storage.location().substring(storage.location().indexOf(':') + 1) + "/";
  }

  private static WindrowException refusal(String location, String reason) {
    return new WindrowException("Cannot write %s: %s.".formatted(location, reason));
  }
}
