package dev.windrow.cli.output;

import dev.windrow.table.Numbers;
import dev.windrow.table.storage.RequestCounts;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;

/** The requests that a command has sent to object stores, by table and kind. */
public record RequestReport(List<Row> rows) {
  /** The bytes are those of files, and not of listings or headers. */
  public record Row(String table, String kind, long requests, long bytes) {}

  public static RequestReport soFar() {
    return new RequestReport(
        RequestCounts.all().stream()
            .flatMap(
                counts ->
                    Stream.of(RequestCounts.Kind.values())
                        .map(
                            kind ->
                                new Row(
                                    counts.location(),
                                    kind.name(),
                                    counts.requests(kind),
                                    counts.bytes(kind))))
            .filter(row -> row.requests > 0)
            .toList());
  }

  public void print(PrintWriter out) {
    if (rows.isEmpty()) {
      out.println("No request went to S3.");
      return;
    }
    TextTable table = new TextTable("table", "kind", ">requests", ">bytes");
    rows.forEach(
        row ->
            table.add(
                row.table,
                row.kind,
                Numbers.grouped(row.requests),
                row.bytes == 0 ? "" : DisplayText.size(row.bytes)));
    table.add("all", "", Numbers.grouped(rows.stream().mapToLong(Row::requests).sum()), "");
    table.print(out);
  }
}
