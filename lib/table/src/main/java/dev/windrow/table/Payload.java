package dev.windrow.table;

import dev.windrow.table.settings.Setting;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Hudi's own payload classes, each of which is a rule for merging two versions of a row. */
enum Payload {
  OVERWRITE("common.model.OverwriteWithLatestAvroPayload"),
  EVENT_TIME("common.model.DefaultHoodieRecordPayload", "common.model.EventTimeAvroPayload"),
  DMS("common.model.AWSDmsAvroPayload", "payload.AWSDmsAvroPayload"),
  POSTGRES("common.model.debezium.PostgresDebeziumAvroPayload"),
  MYSQL("common.model.debezium.MySqlDebeziumAvroPayload"),
  NON_DEFAULTS("common.model.OverwriteNonDefaultsWithLatestAvroPayload"),
  PARTIAL_UPDATE("common.model.PartialUpdateAvroPayload");

  static final Setting<String> OF_WRITERS =
      Setting.text(
          "hoodie.datasource.write.payload.class",
          "",
          "The payload class of the table's writers, for a table that records neither one nor a"
              + " merge mode, as on version 6.");

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> classNames;

  Payload(String... classNames) {
    this.classNames = Stream.of(classNames).map("org.apache.hudi."::concat).toList();
  }

  static Optional<Payload> named(String className) {
    return Stream.of(values()).filter(known -> known.classNames.contains(className)).findFirst();
  }

  /** The payload that the table records. If it records no rule at all, that of its writers. */
  static Optional<Payload> of(Table table) {
    TableProperties properties = table.properties();
    return properties
        .get("hoodie.compaction.payload.class")
        .or(() -> properties.get("hoodie.table.legacy.payload.class"))
        .or(
            () ->
                Optional.of(table.settings().get(OF_WRITERS))
                    .filter(name -> properties.get(MergeRules.MODE).isEmpty()))
        .flatMap(Payload::named);
  }

  /** Whether it only keeps the later write or the greater ordering value. */
  boolean isPlain() {
    return this == OVERWRITE || this == EVENT_TIME;
  }
}
