package dev.windrow.table;

import dev.windrow.table.settings.Setting;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Which of two versions of a row a table keeps. On equal ordering values the later write wins.
 *
 * @param orderingFields the columns that rank the versions within one write; none if the last wins
 * @param byEventTime whether they also rank a new version against the stored one
 */
public record MergeRules(List<String> orderingFields, boolean byEventTime) {
  private static final String BY_COMMIT_TIME = "COMMIT_TIME_ORDERING";
  private static final String BY_EVENT_TIME = "EVENT_TIME_ORDERING";
  private static final Map<String, String> MODE_OF_PAYLOAD =
      Map.of(
          "OverwriteWithLatestAvroPayload", BY_COMMIT_TIME,
          "DefaultHoodieRecordPayload", BY_EVENT_TIME,
          "EventTimeAvroPayload", BY_EVENT_TIME);
  private static final String PAYLOAD_PACKAGE = "org.apache.hudi.common.model.";

  private static final Setting<String> WRITER_PAYLOAD =
      Setting.text(
          "hoodie.datasource.write.payload.class",
          "",
          "The payload class of the table's writers, for a table that records neither one nor a"
              + " merge mode, as on version 6.");

  public static final List<Setting<?>> SETTINGS = List.of(WRITER_PAYLOAD);

  public MergeRules {
    orderingFields = List.copyOf(orderingFields);
  }

  /** Refuses a table whose rows only user code can merge. */
  public static MergeRules of(Table table) {
    customMerger(table)
        .ifPresent(
            merger -> {
              throw TableSupport.refusal(table.location(), merger);
            });
    TableProperties properties = table.properties();
    List<String> fields = properties.orderingFields();
    boolean isOld = !table.version().hasSecondLayout();
    String mode =
        properties
            .get("hoodie.record.merge.mode")
            .or(() -> payload(table).map(MODE_OF_PAYLOAD::get))
            .orElse(isOld ? BY_COMMIT_TIME : BY_EVENT_TIME);
    boolean byEventTime = mode.equals(BY_EVENT_TIME) && !fields.isEmpty();
    // Hudi 0.15 ranks the rows of a batch by their precombine field under every payload.
    return new MergeRules(byEventTime || isOld ? fields : List.of(), byEventTime);
  }

  /**
   * Names the table's merger, as the object of "it has", unless it is one of the two plain ones.
   */
  static Optional<String> customMerger(Table table) {
    TableProperties properties = table.properties();
    return payload(table)
        .filter(name -> !MODE_OF_PAYLOAD.containsKey(name))
        .or(
            () ->
                properties
                    .get("hoodie.record.merge.mode")
                    .filter(mode -> !MODE_OF_PAYLOAD.containsValue(mode)))
        .or(
            () ->
                properties
                    .get("hoodie.table.partial.update.mode")
                    .filter(mode -> !mode.equals("NONE"))
                    .map("partial update mode %s"::formatted))
        .or(
            () ->
                properties.values().keySet().stream()
                    .filter(key -> key.startsWith("hoodie.record.merge.property."))
                    .sorted()
                    .findFirst())
        .map("a custom merger (%s)"::formatted);
  }

  private static Optional<String> payload(Table table) {
    return table
        .properties()
        .get("hoodie.compaction.payload.class")
        .or(() -> table.properties().get("hoodie.table.legacy.payload.class"))
        .or(() -> Optional.of(table.settings().get(WRITER_PAYLOAD)).filter(name -> !name.isEmpty()))
        .map(
            name ->
                name.startsWith(PAYLOAD_PACKAGE) ? name.substring(PAYLOAD_PACKAGE.length()) : name);
  }
}
