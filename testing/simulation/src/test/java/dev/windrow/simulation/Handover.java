package dev.windrow.simulation;

import dev.windrow.client.write.IngestMode;
import dev.windrow.client.write.IngestTable;
import dev.windrow.client.write.IngestWrite;
import dev.windrow.table.position.OffsetRange;
import dev.windrow.table.position.Progress;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Two ingesting commits, of which the one that began first reads on from the other's offset. */
final class Handover {
  private Handover() {}

  static void ingest(Script script, Actor earlier) {
    try (IngestWrite write = begin(earlier, Map.of(0, 0L))) {
      OffsetRange own = add(script, write, 0, 0);
      script.succeed(
          later -> {
            try (IngestWrite other = begin(later, Map.of(1, 0L))) {
              other.commit(Progress.of(script.topic().id(), List.of(add(script, other, 1, 0))));
            }
          });
      write.commit(Progress.of(script.topic().id(), List.of(own, add(script, write, 1, 1))));
    }
  }

  private static IngestWrite begin(Actor actor, Map<Integer, Long> offsets) {
    return new IngestTable(
            actor.tables(), Disk.LOCATION, new ClientServices(), Topic.NAME, IngestMode.APPEND)
        .begin(Topic.SCHEMA, offsets);
  }

  private static OffsetRange add(Script script, IngestWrite write, int partition, long offset) {
    Ingester.add(script.world, write, List.of(script.topic().record(partition, offset)));
    return new OffsetRange(
        partition, offset == 0 ? OptionalLong.empty() : OptionalLong.of(offset), offset + 1);
  }
}
