package dev.windrow.cli;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.bridge.TrainingMetadataTable;
import dev.windrow.cli.command.Shutdown;
import dev.windrow.cli.output.StandardOutput;
import dev.windrow.cli.serve.DemoTable;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Clusters, writes, compacts and reads small tables in a given folder, so that the launcher can
 * archive the classes that this loads. Reading and verifying them is otherwise a second of every
 * start.
 */
public final class ClassArchiveTraining {
  private final PrintWriter out = new StandardOutput(System.out);
  private int status;

  private ClassArchiveTraining() {}

  public static void main(String[] arguments) throws Exception {
    Preloading.start();
    Shutdown.exit(train(arguments[0]));
  }

  /** Returns 0 if every command succeeded. */
  static int train(String folder) throws Exception {
    ClassArchiveTraining training = new ClassArchiveTraining();
    training.cluster(folder);
    training.writeAndRead(folder);
    HudiMetadataTable.warmUp();
    return training.status;
  }

  private void cluster(String location) throws Exception {
    Tables tables = Tables.onRealStorage(Settings.of(Map.of()), new HudiMetadataTable());
    new DemoTable(tables, location).commitSmallFiles();
    TrainingMetadataTable.addTo(tables.open(location).storage());
    run("cluster", location, "--set", "hoodie.parquet.compression.codec=zstd");
    run(
        "cluster",
        location,
        "--sort-by",
        "rider",
        "--set",
        "hoodie.parquet.compression.codec=snappy");
    run("cluster", location, "--sort-by", "rider,fare", "--layout", "hilbert", "--json");
    run(
        "read",
        location,
        "--where",
        "rider between 'a' and 's' and rider like 'r%'",
        "--limit",
        "1");
  }

  private void writeAndRead(String folder) throws IOException {
    String csv = folder + ".csv";
    String json = folder + ".jsonl";
    String table = folder + "-written";
    Files.writeString(Path.of(csv), "id,day,fare\n1,2024-01-31,1.5\n");
    Files.writeString(Path.of(json), "{\"id\":1,\"day\":\"2024-01-31\",\"fare\":2}");
    run("create", table, "--like", csv, "--key", "id", "--partition-by", "day", "--type", "mor");
    run("write", table, csv);
    run("write", table, json);
    run("compact", table);
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(Path.of(table, "2024-01-31"), "*.parquet")) {
      run("write", table, files.iterator().next().toString(), "--op", "bulk-insert");
    }
    for (String format : List.of("table", "jsonl", "csv")) {
      run("read", table, "--since", "0", "--format", format);
    }
    run(
        "read",
        table,
        "--where",
        "id in (1, 2) and day >= '2024-01-31' or id = 3 and fare is null");
    run("read", table, "--where", "id = 1 and fare between 1.5 and 2", "--count");
  }

  private void run(String... arguments) {
    status |= Windrow.execute(arguments, out, out);
  }
}
