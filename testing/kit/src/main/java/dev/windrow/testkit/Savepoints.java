package dev.windrow.testkit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.table.codec.AvroTrees;
import dev.windrow.table.codec.Json;
import dev.windrow.table.storage.RelativePaths;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;

/** Savepoints as Hudi writes them, as far as Windrow reads them. */
public final class Savepoints {
  private static final Schema SCHEMA =
      SchemaBuilder.record("savepoint")
          .fields()
          .name("partitionMetadata")
          .type()
          .map()
          .values()
          .record("partition")
          .fields()
          .name("savepointDataFile")
          .type()
          .array()
          .items()
          .stringType()
          .noDefault()
          .endRecord()
          .noDefault()
          .endRecord();

  private Savepoints() {}

  /** The content of one that saves these files of a table. */
  public static byte[] of(List<String> paths) {
    ObjectNode tree = Json.object();
    ObjectNode partitions = tree.putObject("partitionMetadata");
    for (String path : paths) {
      partitions
          .withObjectProperty(RelativePaths.parent(path))
          .withArrayProperty("savepointDataFile")
          .add(RelativePaths.name(path));
    }
    return AvroTrees.writeContainer(SCHEMA, tree);
  }
}
