package dev.windrow.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.client.TableClient;
import dev.windrow.client.input.Input;
import dev.windrow.embedded.EmbeddedClient;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Kills {@code windrow restore}, {@code rollback} and {@code drop-partition} after a durable step,
 * runs the command again, writes once more, and has Hudi read the table.
 */
abstract class UndoKillsContract {
  enum Command {
    RESTORE,
    ROLLBACK,
    DROP
  }

  /** So that the lock and the pending write of a killed process are soon taken for dead. */
  private static final Map<String, String> IMPATIENT =
      Map.of("windrow.lease", "1s", "windrow.write.stalled.after", "1ms");

  private final HudiRelease release;
  private final String type;
  @TempDir Path folder;
  private HudiTable original;
  private String saved;
  private String latest;

  UndoKillsContract(HudiRelease release, String type) {
    this.type = type;
    this.release = release;
  }

  /** Hudi writes the table and its metadata table. A savepoint and a bad load follow. */
  void load() throws Exception {
    original =
        new HudiTable(
                Hudi.shared(release),
                folder.resolve("original"),
                "hoodie.metadata.index.column.stats.enable=false")
            .create(
                "id bigint, ts bigint, city string",
                "partitioned by (city) tblproperties (type='%s', primaryKey='id', preCombineField='ts')"
                    .formatted(type));
    original.bulkInsert("values (1, 1, 'oslo'), (2, 1, 'lima')");
    assertThat(original.files().property("hoodie.table.metadata.partitions")).contains("files");
    saved = TableFiles.timeOf(original.files().timeline().get(0));
    client(original).savepoint(saved);
    latest = upsert(original, "1,2,oslo\n3,2,oslo");
  }

  @ParameterizedTest
  @EnumSource
  @Tag("thorough")
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void killAfterEachStep(Command command) throws Exception {
    load();
    int step = 1;
    while (killAndRunAgain(command, step, false)) {
      step++;
    }
    System.out.printf("%s: killed after each of %d steps%n", command, step - 1);
    assertThat(step).isGreaterThan(5);
  }

  /**
   * Returns false if the command has fewer steps.
   *
   * @param inNewProcess whether the second run is the command's too, and not the quicker client's
   */
  boolean killAndRunAgain(Command command, int step, boolean inNewProcess) throws Exception {
    HudiTable table = original.copyTo(folder.resolve(command + "-" + step));
    Object[] arguments = argumentsOf(command, table.folder());
    boolean wasKilled = WindrowCli.killAfterStep(step, table.folder(), arguments);

    if (inNewProcess) {
      WindrowCli.succeed(arguments);
    } else {
      switch (command) {
        case RESTORE -> client(table).restore(saved);
        case ROLLBACK -> client(table).rollback(latest);
        case DROP -> client(table).partitions().drop(List.of("city=oslo"));
      }
    }
    if (command != Command.DROP) {
      assertThat(table.files().pending()).as("after step %d", step).isEmpty();
    }
    // This write also rolls back the replacecommit of a killed drop.
    upsert(table, "4,3,oslo");

    assertThat(table.files().pending()).as("after step %d", step).isEmpty();
    for (String listing : Snapshot.BOTH_LISTINGS) {
      assertThat(table.query("select concat_ws(' ', id, ts, city) as ride from $table", listing))
          .as("%s after step %d, %s", command, step, listing)
          .map(row -> row.get("ride").asText())
          .containsExactlyInAnyOrderElementsOf(
              command == Command.DROP
                  ? List.of("2 1 lima", "4 3 oslo")
                  : List.of("1 1 oslo", "2 1 lima", "4 3 oslo"));
    }
    return wasKilled;
  }

  private Object[] argumentsOf(Command command, Path table) {
    Stream<Object> own =
        switch (command) {
          case RESTORE -> Stream.of("restore", table, saved, "--yes");
          case ROLLBACK -> Stream.of("rollback", table, latest, "--yes");
          case DROP -> Stream.of("drop-partition", table, "city=oslo");
        };
    return Stream.concat(own, IMPATIENT.entrySet().stream().map(setting -> "--set=" + setting))
        .toArray();
  }

  private static String upsert(HudiTable table, String lines) {
    byte[] csv = ("id,ts,city\n" + lines).getBytes(UTF_8);
    return client(table)
        .write(Operation.UPSERT, Input.stream("rides.csv", new ByteArrayInputStream(csv)))
        .instant();
  }

  private static TableClient client(HudiTable table) {
    return EmbeddedClient.open(table.folder().toString(), IMPATIENT);
  }
}
