package dev.windrow.bench;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;

/** The rows of Parquet files as DuckDB reads them, which shares no code with Hudi or Windrow. */
final class Rows {
  private Rows() {}

  /** A database in memory that never downloads an extension. */
  static Connection connect() throws SQLException {
    Properties options = new Properties();
    options.setProperty("autoinstall_known_extensions", "false");
    return DriverManager.getConnection("jdbc:duckdb:", options);
  }

  /** The count and a sum of hashes of whole rows, whatever their order and their files' names. */
  static String digest(List<Path> files) throws SQLException {
    return ask(
        "select count(*) || ' rows with checksum ' || sum(hash(*columns(* exclude"
            + " (_hoodie_file_name)))) from "
            + scan(files));
  }

  static void requireSorted(List<Path> files, String column) throws SQLException {
    for (Path file : files) {
      String descents =
          ask(
              "select count(*) from (select %s < lag(%s) over () as falls from %s) where falls"
                  .formatted(column, column, scan(List.of(file))));
      if (!descents.equals("0")) {
        throw new IllegalStateException(
            "%s is out of order by %s in %s places.".formatted(file, column, descents));
      }
    }
  }

  static String scan(List<Path> files) {
    return files.stream()
        .map(Rows::quoted)
        .collect(joining(", ", "read_parquet([", "], hive_partitioning = false)"));
  }

  static String quoted(Path file) {
    return "'" + file.toString().replace("'", "''") + "'";
  }

  static String ask(String query) throws SQLException {
    try (Connection database = connect();
        Statement statement = database.createStatement();
        ResultSet answer = statement.executeQuery(query)) {
      answer.next();
      return answer.getString(1);
    }
  }

  /** The same, of all that a query selects. */
  static String digestOfQuery(String query) throws SQLException {
    return ask(
        "select count(*) || ' rows with checksum ' || sum(hash(*columns(*))) from (%s)"
            .formatted(query));
  }
}
