package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * An unpartitioned table with nested, decimal and time columns. Its files come from Hudi's row
 * writer and its Avro writer, which encode them differently, and from before and after a change of
 * schema that adds {@code note} and widens {@code seats}.
 */
final class MixedTypes {
  private static final String NEW_FILE = "hoodie.parquet.small.file.limit=0";

  private MixedTypes() {}

  static HudiTable write(Hudi hudi, Path folder) throws IOException {
    HudiTable table =
        new HudiTable(hudi, folder)
            .create(
                """
                id bigint, ts bigint, seats int, small decimal(5,2), large decimal(38,10),
                at timestamp, day date, raw binary, tags array<string>, scores map<string, double>,
                trip struct<city: string, stops: array<struct<name: string, minutes: int>>>
                """,
                "tblproperties (type='cow', primaryKey='id', preCombineField='ts')");
    table.bulkInsert("select %s from range(0, 60, 3, 1)".formatted(columns(1, "int(id)")));
    table.upsert("select %s from range(1, 60, 3, 1)".formatted(columns(1, "int(-id)")), NEW_FILE);
    table.append(evolvedRows(1, "range(2, 60, 3, 1)"), options(NEW_FILE));
    return table;
  }

  /** Hudi's upsert reads the clustered file with its Avro reader, and writes every row again. */
  static void assertUpsertKeepsTheOtherRows(HudiTable table, Snapshot before) throws IOException {
    table.append(evolvedRows(2, "range(5, 6)"), options());

    List<ObjectNode> after = Snapshot.of(table).content();
    assertThat(after)
        .hasSize(60)
        .containsAll(before.content().stream().filter(row -> row.get("id").asInt() != 5).toList())
        .anyMatch(row -> row.get("ts").asInt() == 2 && row.get("seats").asLong() == 5L << 40);
  }

  private static String[] options(String... more) {
    return Stream.concat(
            Stream.of(
                "hoodie.datasource.write.operation=upsert",
                "hoodie.datasource.write.recordkey.field=id",
                "hoodie.datasource.write.precombine.field=ts"),
            Stream.of(more))
        .toArray(String[]::new);
  }

  private static String evolvedRows(int ts, String range) {
    return "select %s, if(id %% 2 = 0, null, 'añadido') as note from %s"
        .formatted(columns(ts, "shiftleft(id, 40)"), range);
  }

  private static String columns(int ts, String seats) {
    return """
    id, bigint(%d) as ts, %s as seats, cast((id - 30) * 33.33 as decimal(5,2)) as small,
    cast(concat(id - 30, '1234567890123456789012345.0123456789') as decimal(38,10)) as large,
    timestamp_micros((id - 30) * 40000000000001) as at,
    date_add(date'1969-12-01', int(id)) as day, if(id %% 5 = 0, null, unhex(hex(id * 99))) as raw,
    if(id %% 4 = 0, null, slice(array('a', 'é', ''), 1, int(id %% 5))) as tags,
    if(id %% 7 = 0, null, map('x', id / 3, 'y', null)) as scores,
    if(id %% 11 = 0, null, named_struct('city', if(id %% 2 = 0, null, 'oslo'), 'stops',
      array_repeat(named_struct('name', string(id), 'minutes', nullif(int(id %% 4), 0)),
        int(id %% 5)))) as trip
    """
        .formatted(ts, seats);
  }
}
