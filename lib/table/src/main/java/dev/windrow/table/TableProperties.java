package dev.windrow.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.settings.SettingParsers;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;

/** A table's {@code hoodie.properties}. Windrow reads it and never changes it. */
public record TableProperties(TableVersion version, Map<String, String> values) {
  public static final String PATH = ".hoodie/hoodie.properties";

  private static final int READ_ROUNDS = 3;

  public TableProperties {
    values = Map.copyOf(values);
  }

  static TableProperties load(Storage storage) {
    if (!storage.supports(Capability.COSTLY_REQUESTS)
        && storage.stat("").filter(root -> !root.isFolder()).isPresent()) {
      throw new WindrowException(
          storage.location() + " is not a Hudi table: it is a file. Name the table's top folder.");
    }
    // Hudi updates the file by way of a backup, so one of the two is always whole.
    List<PropertiesFile> found = new ArrayList<>();
    for (int round = 0; round < READ_ROUNDS; round++) {
      for (String path : List.of(PATH, PATH + PropertiesFile.BACKUP)) {
        Optional<PropertiesFile> file = storage.read(path).map(PropertiesFile::of);
        if (file.filter(PropertiesFile::isChecked).isPresent()) {
          return of(storage, file.get());
        }
        file.ifPresent(found::add);
      }
    }
    // Like Hudi, Windrow accepts a file without a checksum, but only if there is none with one.
    for (PropertiesFile file : found) {
      if (file.isPlausible()) {
        return of(storage, file);
      }
    }
    throw new WindrowException(
        found.isEmpty()
            ? "%s is not a Hudi table: it has no %s. Name the table's top folder."
                .formatted(storage.location(), PATH)
            : damage(storage.locationOf(PATH)));
  }

  static String damage(String file) {
    return "%s is damaged: it has no table name or version, or its checksum does not match. Restore it."
        .formatted(file);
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

  /** The names, less the {@code :SIMPLE} or {@code :TIMESTAMP} of a custom key generator. */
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

  /** Whether writers record each change for change queries. */
  public boolean capturesChanges() {
    return isOn("hoodie.table.cdc.enabled", false);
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
    return version.hasTimelineFolder()
        ? ".hoodie/" + get("hoodie.timeline.path").orElse("timeline")
        : ".hoodie";
  }

  public String archiveFolder() {
    return timelineFolder()
        + "/"
        + (version.hasTimelineFolder()
            ? get("hoodie.timeline.history.path").orElse("history")
            : get("hoodie.archivelog.folder").orElse("archived"));
  }

  List<String> list(String key) {
    return SettingParsers.list(get(key).orElse(""));
  }

  private static TableProperties of(Storage storage, PropertiesFile file) {
    String number = file.values().getOrDefault("hoodie.table.version", "");
    return TableVersion.of(number)
        .map(version -> new TableProperties(version, file.values()))
        .orElseThrow(
            () ->
                new WindrowException(
                    ("%s has table version %s, and Windrow knows versions 6, 8 and 9, which Hudi"
                            + " 0.14 to 1.2 write.")
                        .formatted(storage.location(), number)));
  }
}
