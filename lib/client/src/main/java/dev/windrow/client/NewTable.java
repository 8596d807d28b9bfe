package dev.windrow.client;

import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/**
 * An empty copy-on-write table with a simple key and Hive-style partitions.
 *
 * @param schema a record, without Hudi's meta columns
 */
public record NewTable(
    String name,
    Schema schema,
    String keyField,
    Optional<String> partitionField,
    TableVersion version) {

  /** Writes the table's properties, which is all that an empty table is. */
  public Table createAt(Tables tables, String location) {
    Stream.concat(Stream.of(keyField), partitionField.stream())
        .filter(field -> schema.getField(field) == null)
        .forEach(
            field -> {
              throw new WindrowException(
                  "Cannot create %s: its schema has no column %s.".formatted(location, field));
            });
    Storage storage = tables.storageAt().apply(location);
    storage.requireAtomicCreate();
    if (!storage.createIfAbsent(TableProperties.PATH, properties())) {
      throw new WindrowException(storage.location() + " is a Hudi table already.");
    }
    return tables.open(location);
  }

  private byte[] properties() {
    Properties properties = new Properties();
    BiConsumer<String, Object> set =
        (key, value) -> properties.setProperty("hoodie." + key, value.toString());
    set.accept("table.name", name);
    set.accept("table.checksum", TableProperties.checksum("", name));
    set.accept("table.type", "COPY_ON_WRITE");
    set.accept("table.version", version.number());
    set.accept("table.recordkey.fields", keyField);
    set.accept("table.create.schema", schema);
    set.accept("datasource.write.hive_style_partitioning", true);
    set.accept("datasource.write.partitionpath.urlencode", false);
    set.accept("datasource.write.drop.partition.columns", false);
    set.accept("archivelog.folder", "archived");
    partitionField.ifPresent(field -> set.accept("table.partition.fields", field));
    if (version.hasSecondLayout()) {
      set.accept("timeline.layout.version", 2);
      set.accept("timeline.path", "timeline");
      set.accept("timeline.history.path", "history");
      set.accept("table.initial.version", version.number());
      set.accept(
          "table.keygenerator.type", partitionField.isPresent() ? "SIMPLE" : "NON_PARTITION");
      set.accept("record.merge.mode", "COMMIT_TIME_ORDERING");
    } else {
      set.accept("timeline.layout.version", 1);
      set.accept(
          "table.keygenerator.class",
          "org.apache.hudi.keygen."
              + (partitionField.isPresent() ? "Simple" : "Nonpartitioned")
              + "KeyGenerator");
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      properties.store(bytes, null);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }
}
