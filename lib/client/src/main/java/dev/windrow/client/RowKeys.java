package dev.windrow.client;

import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.WindrowException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.generic.GenericRecord;

/** A row's record key and partition, as Hudi's simple key generator makes them. */
record RowKeys(String keyField, Optional<String> partitionField, boolean hiveStyle) {
  private static final Set<String> GENERATORS =
      Set.of(
          "SIMPLE",
          "NON_PARTITION",
          "org.apache.hudi.keygen.SimpleKeyGenerator",
          "org.apache.hudi.keygen.NonpartitionedKeyGenerator");

  static RowKeys of(Table table) {
    TableProperties properties = table.properties();
    String generator =
        properties
            .get("hoodie.table.keygenerator.type")
            .or(() -> properties.get("hoodie.table.keygenerator.class"))
            .orElse("unknown");
    if (!GENERATORS.contains(generator)
        || properties.keyFields().size() != 1
        || properties.partitionFields().size() > 1
        || properties.isOn("hoodie.datasource.write.partitionpath.urlencode", false)) {
      throw new WindrowException(
          ("Cannot write to %s, whose key generator is %s: Windrow writes tables with one key field"
                  + " and at most one partition field, which is not URL-encoded.")
              .formatted(table.location(), generator));
    }
    return new RowKeys(
        properties.keyFields().get(0),
        properties.partitionFields().stream().findFirst(),
        properties.isOn("hoodie.datasource.write.hive_style_partitioning", false));
  }

  String keyOf(GenericRecord row) {
    String key = Objects.toString(row.get(keyField), "");
    if (key.isEmpty()) {
      throw new WindrowException("A row has no value in its key field %s.".formatted(keyField));
    }
    return key;
  }

  String partitionOf(GenericRecord row) {
    return partitionField
        .map(field -> partitionOf(field, Objects.toString(row.get(field), "")))
        .orElse("");
  }

  private String partitionOf(String field, String value) {
    String path =
        (hiveStyle ? field + "=" : "") + (value.isEmpty() ? "__HIVE_DEFAULT_PARTITION__" : value);
    if (Arrays.stream(path.split("/", -1))
        .anyMatch(folder -> folder.isEmpty() || folder.startsWith("."))) {
      throw new WindrowException(
          "The value '%s' of %s cannot name a folder inside the table.".formatted(value, field));
    }
    return path;
  }
}
