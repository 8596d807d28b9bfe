package dev.windrow.table;

import dev.windrow.table.settings.Setting;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How a table merges two versions of a row. Hudi's releases differ, and the table's version
 * decides: 6 follows Hudi 0.15, 8 follows 1.0, and 9 follows 1.2.
 *
 * @param orderingFields the columns that rank the versions within one write, and deletes
 * @param againstStored what ranks a new row against the stored one
 * @param inLogs how a key's log records meet one another
 */
public record MergeRules(
    List<String> orderingFields,
    Ranking againstStored,
    LogRule inLogs,
    Optional<DeleteMarker> deleteMarker,
    Optional<Filling> filling) {
  public static final List<Setting<?>> SETTINGS = List.of(Payload.OF_WRITERS);

  static final String MODE = "hoodie.record.merge.mode";
  static final String BY_COMMIT_TIME = "COMMIT_TIME_ORDERING";
  static final String BY_EVENT_TIME = "EVENT_TIME_ORDERING";
  static final String PARTIAL_MODE = "hoodie.table.partial.update.mode";
  static final String PROPERTY = "hoodie.record.merge.property.";
  static final String DELETE_FIELD = PROPERTY + "hoodie.payload.delete.field";
  static final String DELETE_MARKER = PROPERTY + "hoodie.payload.delete.marker";
  static final String PLACEHOLDER = PROPERTY + "hoodie.write.partial.update.unavailable.value";
  static final Map<String, Gap> GAPS =
      Map.of("IGNORE_DEFAULTS", Gap.SHARED_DEFAULT, "FILL_UNAVAILABLE", Gap.PLACEHOLDER);

  /** What decides between a new row and the stored one. */
  public enum Ranking {
    /** The new row always wins. */
    NONE,
    /** The greater ordering value wins, and the new row on a tie. */
    ORDERING_FIELDS,
    /** The greater {@code _event_lsn} wins, and the new row on a tie. */
    POSTGRES_LSN,
    /** The later file and position in {@code _event_seq} win, and the stored row on a tie. */
    MYSQL_POSITION
  }

  /** What decides between two log records of one key. */
  public enum LogRule {
    /** The ordering fields, whatever the payload. A delete block loses to any later record. */
    PRECOMBINE,
    /** Between rows, the rule for a stored row. The ordering fields rank deletes. */
    PAYLOAD,
    /** The ordering fields, which only a table that merges by event time has. */
    MERGE_MODE
  }

  /** A value that makes a row a delete, beside {@code _hoodie_is_deleted}. */
  public record DeleteMarker(String field, String value, boolean ignoresCase) {
    public boolean matches(String text) {
      return ignoresCase ? value.equalsIgnoreCase(text) : value.equals(text);
    }
  }

  /** The values that stand for "unchanged". */
  public enum Gap {
    NULL,
    /** The column's default in its Avro schema, or null if it has none. */
    DEFAULT,
    /**
     * The same, but Hudi compares by identity, which only null, booleans and small numbers pass.
     */
    SHARED_DEFAULT,
    PLACEHOLDER
  }

  /**
   * How the gaps in the winner's top-level columns are filled from the loser.
   *
   * @param placeholder the text of {@link Gap#PLACEHOLDER}
   * @param takesLateRows whether a row that loses still fills the gaps of the earlier one
   */
  public record Filling(Gap gap, String placeholder, boolean takesLateRows) {}

  public MergeRules {
    orderingFields = List.copyOf(orderingFields);
  }

  /** Refuses a table whose rows only user code can merge. */
  public static MergeRules of(Table table) {
    Feature merger =
        table.properties().isMergeOnRead() ? Feature.MERGER_OF_LOGS : Feature.MERGER_OF_WRITES;
    TableSupport.refuse(table, merger, CustomMerger.in(table, WriterOptions.of(table)));
    return rulingPayload(table)
        .map(payload -> ofPayload(table, payload))
        .orElseGet(() -> ofMode(table));
  }

  /** The table's delete marker, which inserts need too, and under any merger. */
  public static Optional<DeleteMarker> deleteMarkerOf(Table table) {
    TableProperties properties = table.properties();
    return rulingPayload(table)
        .flatMap(
            payload ->
                switch (payload) {
                  case DMS -> Optional.of(new DeleteMarker("Op", "D", true));
                  case POSTGRES, MYSQL ->
                      Optional.of(new DeleteMarker("_change_operation_type", "d", true));
                  default -> Optional.empty();
                })
        .or(
            () ->
                properties
                    .get(DELETE_FIELD)
                    .flatMap(
                        field ->
                            properties
                                .get(DELETE_MARKER)
                                .map(value -> new DeleteMarker(field, value, false))));
  }

  /** Whether the ordering fields rank a new row against the stored one. */
  public boolean byEventTime() {
    return againstStored == Ranking.ORDERING_FIELDS;
  }

  /** Whether the table only keeps the later write or the greater ordering value, whole. */
  public boolean isPlain() {
    return deleteMarker.isEmpty() && filling.isEmpty();
  }

  /** The column with a change's place in its database's log, if that ranks rows. */
  public Optional<String> positionField() {
    return switch (againstStored) {
      case POSTGRES_LSN -> Optional.of("_event_lsn");
      case MYSQL_POSITION -> Optional.of("_event_seq");
      case NONE, ORDERING_FIELDS -> Optional.empty();
    };
  }

  /**
   * Whether {@code PartialUpdateAvroPayload} itself rules. It alone fills among the rows of one
   * write, lets a marked row always delete, and gives a stored row the meta columns of a late one.
   */
  public boolean isPartialUpdatePayload() {
    return filling.filter(rule -> rule.gap() == Gap.NULL).isPresent();
  }

  /** From version 9 on, a merge mode and its properties stand in for Hudi's payloads. */
  private static Optional<Payload> rulingPayload(Table table) {
    return Payload.of(table)
        .filter(payload -> !payload.isPlain() && table.version().recordsPayloadClass());
  }

  private static MergeRules ofPayload(Table table, Payload payload) {
    List<String> fields = table.properties().orderingFields();
    Ranking ranking =
        switch (payload) {
          case POSTGRES -> Ranking.POSTGRES_LSN;
          case MYSQL -> Ranking.MYSQL_POSITION;
          case PARTIAL_UPDATE -> fields.isEmpty() ? Ranking.NONE : Ranking.ORDERING_FIELDS;
          default -> Ranking.NONE;
        };
    Optional<Filling> filling =
        switch (payload) {
          case POSTGRES ->
              Optional.of(new Filling(Gap.PLACEHOLDER, "__debezium_unavailable_value", false));
          case NON_DEFAULTS -> Optional.of(new Filling(Gap.DEFAULT, "", false));
          case PARTIAL_UPDATE -> Optional.of(new Filling(Gap.NULL, "", true));
          default -> Optional.empty();
        };
    LogRule inLogs =
        table.version().ranksDeletesByMergeMode() ? LogRule.PAYLOAD : LogRule.PRECOMBINE;
    return new MergeRules(fields, ranking, inLogs, deleteMarkerOf(table), filling);
  }

  private static MergeRules ofMode(Table table) {
    TableProperties properties = table.properties();
    List<String> fields = properties.orderingFields();
    boolean hasNoMode = !table.version().recordsMergeMode();
    boolean byEventTime =
        !fields.isEmpty()
            && properties
                .get(MODE)
                .map(BY_EVENT_TIME::equals)
                .or(() -> Payload.of(table).map(payload -> payload == Payload.EVENT_TIME))
                .orElse(!hasNoMode);
    String placeholder = properties.get(PLACEHOLDER).orElse("");
    Optional<Filling> filling =
        properties
            .get(PARTIAL_MODE)
            .map(GAPS::get)
            .filter(gap -> gap != Gap.PLACEHOLDER || !placeholder.isEmpty())
            .map(gap -> new Filling(gap, placeholder, true));
    // Hudi 0.15 ranks the rows of a batch by their precombine field under every payload.
    return new MergeRules(
        byEventTime || hasNoMode ? fields : List.of(),
        byEventTime ? Ranking.ORDERING_FIELDS : Ranking.NONE,
        table.version().ranksDeletesByMergeMode() ? LogRule.MERGE_MODE : LogRule.PRECOMBINE,
        deleteMarkerOf(table),
        filling);
  }
}
