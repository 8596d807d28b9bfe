package dev.windrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import java.io.PrintWriter;
import java.util.Map;

/**
 * Clusters a small table in a given folder, so that the launcher can archive the classes that this
 * loads. Reading and verifying them is otherwise a second of every start.
 */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] arguments) {
    String location = arguments[0];
    DemoTable table =
        new DemoTable(
            Tables.onRealStorage(Settings.of(Map.of()), new HudiMetadataTable()), location);
    table.commitSmallFiles();
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    int status = Windrow.execute(new String[] {"cluster", location}, out, out);
    status |=
        Windrow.execute(
            new String[] {
              "cluster", location, "--sort-by", "rider,fare", "--layout", "hilbert", "--json"
            },
            out,
            out);
    HudiMetadataTable.warmUp();
    Shutdown.exit(status);
  }
}
