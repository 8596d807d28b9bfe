package dev.windrow.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Has DuckDB write one file for each partition. It makes no bloom filter and no commit. */
final class OnDuckDb {
  private OnDuckDb() {}

  /** Takes a {@link Work}, a table that was only appended to, and the folder for the new files. */
  public static void main(String[] arguments) throws IOException, SQLException {
    Work work = Work.valueOf(arguments[0]);
    try (Connection database = Rows.connect();
        Statement statement = database.createStatement()) {
      for (Path partition : Folders.list(Path.of(arguments[1]))) {
        String name = String.valueOf(partition.getFileName());
        if (!name.startsWith(".")) {
          Path target = Path.of(arguments[2], name + ".parquet");
          statement.execute(
              "copy (select * replace (%s as _hoodie_file_name) from %s %s) to %s (format parquet, compression gzip)"
                  .formatted(
                      Rows.quoted(target.getFileName()),
                      Rows.scan(List.of(partition.resolve("*.parquet"))),
                      work == Work.MERGE ? "" : "order by " + work.columns(),
                      Rows.quoted(target)));
        }
      }
    }
  }
}
