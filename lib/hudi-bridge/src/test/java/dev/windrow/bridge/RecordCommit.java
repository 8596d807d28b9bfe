package dev.windrow.bridge;

import dev.windrow.table.storage.LocalStorage;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.transaction.MetadataTable.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;

/** Records one commit in a process of its own: table folder, inflight name, metadata file. */
final class RecordCommit {
  private RecordCommit() {}

  public static void main(String[] arguments) throws IOException {
    HudiMetadataTable.warmUp();
    new HudiMetadataTable()
        .recordCommit(
            new Target(
                new LocalStorage(Path.of(arguments[0])),
                Map.of(),
                ZoneId.systemDefault(),
                () -> {}),
            InstantFile.parse(arguments[1]).orElseThrow(),
            Files.readAllBytes(Path.of(arguments[2])));
  }
}
