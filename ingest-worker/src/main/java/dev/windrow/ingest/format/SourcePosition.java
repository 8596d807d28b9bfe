package dev.windrow.ingest.format;

import dev.windrow.client.input.AvroTypes;
import dev.windrow.client.input.BadRowException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A change's place in its database's log, and the columns in which a table keeps it. */
final class SourcePosition {
  static final String OPERATION = "_change_operation_type";
  static final String LSN = "_event_lsn";

  /** The position as one number, for any connector. */
  static final String POSITION = "_event_position";

  private static final Pattern LAST_NUMBER = Pattern.compile("(?<!\\d)(\\d{1,18})\\D*+$");
  private static final int FILE_BITS = 20;
  private static final int OFFSET_BITS = 32;
  private static final int ROW_BITS = 11;

  private final Datum envelope;
  private final Datum source;
  private final String connector;
  private final long number;

  SourcePosition(Datum envelope) {
    this.envelope = envelope;
    this.source = envelope.field("source");
    this.connector = source.field("connector").text().orElse("");
    this.number =
        (isPostgres() ? lsn() : isMySql() ? binlog() : otherPosition())
            .orElseThrow(
                () -> new BadRowException("its source has no position in the database's log"));
  }

  /** A number that does not fall from one change of a row to the next. */
  long number() {
    return number;
  }

  boolean isPostgres() {
    return connector.equals("postgresql");
  }

  /** The column that orders a new table. */
  String orderingColumn() {
    return isPostgres() ? LSN : POSITION;
  }

  /** The columns of a new table, under the names that Hudi's Debezium sources give them. */
  List<Schema.Field> columns() {
    List<String> names = new ArrayList<>(List.of(OPERATION, "_event_origin_ts_ms"));
    names.addAll(
        isPostgres()
            ? List.of("_event_tx_id", LSN)
            : isMySql()
                ? List.of("_event_bin_file", "_event_pos", "_event_row", POSITION)
                : List.of(POSITION));
    List<Schema.Field> columns = new ArrayList<>();
    for (String name : names) {
      boolean isText = name.equals(OPERATION) || name.equals("_event_bin_file");
      columns.add(
          AvroTypes.field(
              name,
              AvroTypes.nullable(Schema.create(isText ? Schema.Type.STRING : Schema.Type.LONG))));
    }
    return columns;
  }

  /** Returns the value of a column that describes the change, or null for any other column. */
  @Nullable Object valueOf(String column) {
    return switch (column) {
      case POSITION -> number;
      case LSN -> isPostgres() ? number : null;
      case "_upstream_event_processed_ts_ms" -> envelope.field("ts_ms").value();
      case "db_shard_source_partition" -> source.field("name").value();
      case "db_schema_source_partition" -> source.field("schema").value();
      case "_event_origin_ts_ms" -> source.field("ts_ms").value();
      case "_event_tx_id" -> source.field("txId").value();
      case "_event_xmin" -> source.field("xmin").value();
      case "_event_bin_file" -> source.field("file").value();
      case "_event_pos" -> source.field("pos").value();
      case "_event_row" -> source.field("row").value();
      case "_event_seq" ->
          isMySql()
              ? lastDigits("file").orElse("0") + "." + source.field("pos").number().orElse(0L)
              : null;
      default -> null;
    };
  }

  private boolean isMySql() {
    return connector.equals("mysql") || connector.equals("mariadb");
  }

  /** A row of an incremental snapshot has no LSN of its own, but the stream's in its sequence. */
  private Optional<Long> lsn() {
    return source.field("lsn").number().or(() -> lastDigits("sequence").map(Long::valueOf));
  }

  /** Rows past the 2,048th of one event tie, and the later record then wins. */
  private Optional<Long> binlog() {
    long file = lastDigits("file").map(Long::valueOf).orElse(0L);
    if (file >= 1 << FILE_BITS) {
      throw new BadRowException(
          "its binlog file's number is past the limit of " + ((1 << FILE_BITS) - 1));
    }
    long row = within(source.field("row").number().orElse(0L), ROW_BITS);
    return source
        .field("pos")
        .number()
        .map(offset -> (file << OFFSET_BITS | within(offset, OFFSET_BITS)) << ROW_BITS | row);
  }

  private Optional<Long> otherPosition() {
    return source.field(connector.equals("oracle") ? "scn" : "ts_ms").number();
  }

  private static long within(long value, int bits) {
    return Math.max(0, Math.min(value, (1L << bits) - 1));
  }

  private Optional<String> lastDigits(String field) {
    return source
        .field(field)
        .text()
        .map(LAST_NUMBER::matcher)
        .filter(Matcher::find)
        .map(found -> found.group(1));
  }
}
