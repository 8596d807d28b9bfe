package dev.windrow.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.windrow.table.settings.Values;
import dev.windrow.table.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.zip.CRC32;

/** A table's {@code hoodie.properties}. Windrow reads it and never changes it. */
public record TableProperties(TableVersion version, Map<String, String> values) {
  public static final String PATH = ".hoodie/hoodie.properties";

  private static final int READ_ROUNDS = 3;

  public TableProperties {
    values = Map.copyOf(values);
  }

  static TableProperties load(Storage storage) {
    if (storage.stat("").filter(root -> !root.isFolder()).isPresent()) {
      throw new WindrowException(
          storage.location() + " is not a Hudi table: it is a file. Name the table's top folder.");
    }
    // Hudi updates the file by way of a backup, so at every moment one of the two is whole.
    boolean found = false;
    for (int round = 0; round < READ_ROUNDS; round++) {
      for (String path : List.of(PATH, PATH + ".backup")) {
        Optional<Map<String, String>> values = storage.read(path).map(TableProperties::parse);
        found |= values.isPresent();
        if (values.filter(TableProperties::isWhole).isPresent()) {
          return new TableProperties(versionOf(storage, values.get()), values.get());
        }
      }
    }
    throw new WindrowException(
        found
            ? "%s is damaged: it has no table name, or its checksum does not match. Restore it."
                .formatted(storage.locationOf(PATH))
            : "%s is not a Hudi table: it has no %s. Name the table's top folder."
                .formatted(storage.location(), PATH));
  }

  /** Hudi's checksum, which covers the table's name alone. */
  public static long checksum(String database, String name) {
    CRC32 crc = new CRC32();
    crc.update((database + "." + name).getBytes(UTF_8));
    return crc.getValue();
  }

  public Optional<String> get(String key) {
    return Optional.ofNullable(values.get(key)).filter(value -> !value.isEmpty());
  }

  public boolean isOn(String key, boolean unlessSet) {
    return get(key).map(Boolean::parseBoolean).orElse(unlessSet);
  }

  public String name() {
    return get("hoodie.table.name").orElse("");
  }

  /** The name with its database, where it has one. */
  public String qualifiedName() {
    return get("hoodie.database.name").map(database -> database + ".").orElse("") + name();
  }

  public boolean isMergeOnRead() {
    return get("hoodie.table.type").filter("MERGE_ON_READ"::equals).isPresent();
  }

  public List<String> keyFields() {
    return list("hoodie.table.recordkey.fields");
  }

  /** Without the {@code :SIMPLE} or {@code :TIMESTAMP} that a custom key generator appends. */
  public List<String> partitionFields() {
    return list("hoodie.table.partition.fields").stream()
        .map(field -> field.split(":", -1)[0])
        .toList();
  }

  /** The columns that rank the versions of a row, under the key of any table version. */
  public List<String> orderingFields() {
    List<String> fields = list("hoodie.table.ordering.fields");
    return fields.isEmpty() ? list("hoodie.table.precombine.field") : fields;
  }

  public boolean populatesMetaFields() {
    return isOn("hoodie.populate.meta.fields", true);
  }

  /** The live partitions of the metadata table: {@code files} and the indexes. */
  public List<String> metadataPartitions() {
    return list("hoodie.table.metadata.partitions");
  }

  public boolean hasMetadataTable() {
    return !metadataPartitions().isEmpty();
  }

  public boolean hasUtcTimeline() {
    return get("hoodie.table.timeline.timezone").filter("UTC"::equalsIgnoreCase).isPresent();
  }

  public String timelineFolder() {
    return version.hasSecondLayout()
        ? ".hoodie/" + get("hoodie.timeline.path").orElse("timeline")
        : ".hoodie";
  }

  public String archiveFolder() {
    return timelineFolder()
        + "/"
        + (version.hasSecondLayout()
            ? get("hoodie.timeline.history.path").orElse("history")
            : get("hoodie.archivelog.folder").orElse("archived"));
  }

  List<String> list(String key) {
    return Values.list(get(key).orElse(""));
  }

  private static Map<String, String> parse(byte[] bytes) {
    Properties properties = new Properties();
    try {
      properties.load(new ByteArrayInputStream(bytes));
    } catch (IOException | IllegalArgumentException malformed) {
      return Map.of();
    }
    return properties.stringPropertyNames().stream()
        .collect(toMap(key -> key, key -> properties.getProperty(key, "").strip()));
  }

  private static boolean isWhole(Map<String, String> values) {
    String name = values.get("hoodie.table.name");
    String stored = values.get("hoodie.table.checksum");
    String database = values.getOrDefault("hoodie.database.name", "");
    return name != null
        && (stored == null || stored.equals(Long.toString(checksum(database, name))));
  }

  private static TableVersion versionOf(Storage storage, Map<String, String> values) {
    String number = values.getOrDefault("hoodie.table.version", "0");
    return TableVersion.of(number)
        .orElseThrow(
            () ->
                new WindrowException(
                    ("%s has table version %s, and Windrow knows versions 6, 8 and 9, which Hudi"
                            + " 0.14 to 1.2 write.")
                        .formatted(storage.location(), number)));
  }
}
