package dev.windrow.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The trips as plain Parquet files, and changes to every twentieth, which touch every file. */
record TripFiles(Path folder) {
  private static final int FILES = 8;

  /** DuckDB writes them, so that neither contestant reads files of its own making. */
  void write(List<Path> table) throws IOException, SQLException {
    Files.createDirectories(tripsFolder());
    String own =
        "select columns(lambda name: not starts_with(name, '_hoodie')) from " + Rows.scan(table);
    try (Connection database = Rows.connect();
        Statement statement = database.createStatement()) {
      for (int file = 0; file < FILES; file++) {
        statement.execute(
            "copy (%s where ts %% %d = %d order by ts) to %s (format parquet)"
                .formatted(
                    own, FILES, file, Rows.quoted(tripsFolder().resolve(file + ".parquet"))));
      }
      statement.execute(
          "copy (select * replace (ts + 1000000000 as ts, 'refund' as payment, 0::double as tip) from (%s where ts %% 20 = 0 order by ts)) to %s (format parquet)"
              .formatted(own, Rows.quoted(updates())));
    }
  }

  Path tripsFolder() {
    return folder.resolve("trips");
  }

  List<Path> trips() throws IOException {
    return Folders.list(tripsFolder());
  }

  Path updates() {
    return folder.resolve("updates.parquet");
  }

  /** SQL for the trips. */
  String allRows() throws IOException {
    return "select * from " + Rows.scan(trips());
  }

  /** SQL for the trips after the changes. */
  String updatedRows() throws IOException {
    return "%s old anti join %2$s new using (trip_id) union all select * from %2$s"
        .formatted(allRows(), Rows.scan(List.of(updates())));
  }
}
