package dev.windrow.interop;

import java.util.List;

/** Hudi's payloads for change streams, each with the column that its users order by. */
enum Payload {
  PLAIN("DefaultHoodieRecordPayload", "ts"),
  DMS("AWSDmsAvroPayload", "ts"),
  // Another column than the payload's own shows which of the two ranks what.
  POSTGRES("debezium.PostgresDebeziumAvroPayload", "ts"),
  MYSQL("debezium.MySqlDebeziumAvroPayload", "_event_seq"),
  NON_DEFAULTS("OverwriteNonDefaultsWithLatestAvroPayload", "ts"),
  PARTIAL_UPDATE("PartialUpdateAvroPayload", "ts");

  private final String className;
  private final String ordering;

  Payload(String className, String ordering) {
    this.className = className;
    this.ordering = ordering;
  }

  List<String> settings(HudiRelease release) {
    String fields =
        release != HudiRelease.V1_2_0
            ? ordering
            : switch (this) {
              case POSTGRES -> "_event_lsn";
              case MYSQL -> "_event_bin_file,_event_pos";
              default -> ordering;
            };
    return List.of(
        "hoodie.datasource.write.payload.class=org.apache.hudi.common.model." + className,
        "hoodie.datasource.write.precombine.field=" + fields);
  }
}
