package dev.windrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.TableVersion;
import dev.windrow.table.codec.Json;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class PartitionCommandsTest {
  @TempDir Path folder;

  @Test
  void aDryRunPrintsThePlanOfTheRealRun() throws IOException {
    FeaturedTable featured = new FeaturedTable(folder, "cow");
    featured.table.commit("b");
    Path rows = folder.resolve("rows.jsonl");

    JsonNode overwrite =
        json(featured.run("write", rows, "--op", "overwrite", "--dry-run", "--json"));
    assertThat(json(featured.run("write", rows, "--op", "overwrite", "--json")).get("plan"))
        .isEqualTo(overwrite.get("plan"));
    assertThat(overwrite.at("/plan/partitions/0/fileIds")).hasSize(3);

    assertThat(featured.run("drop-partition", "city=b", "--dry-run").out())
        .contains("Would drop 1 partition", "city=b");
    JsonNode drop = json(featured.run("drop-partition", "city=b", "--dry-run", "--json"));
    assertThat(json(featured.run("drop-partition", "city=b", "--json")).get("plan"))
        .isEqualTo(drop.get("plan"));
    assertThat(featured.run("drop-partition", "city=b").out()).contains("Nothing to drop");
    assertThat(featured.table.rows()).hasSize(1);
  }

  @Test
  void expireStopsAtItsLimitUnlessForced() throws IOException {
    TestTable table = threeOldAndOneNew();

    assertThat(Invocation.of("expire", folder).err()).contains("--days");
    Invocation dryRun = Invocation.of("expire", folder, "--days", "30", "--dry-run");
    assertThat(dryRun.status()).isOne();
    assertThat(dryRun.out()).contains("Would drop 3 partitions");
    assertThat(Invocation.of("expire", folder, "--days", "30").err())
        .isEqualTo(dryRun.err())
        .contains("--force");
    assertThat(table.rows()).hasSize(40);

    assertThat(
            json(Invocation.of("expire", folder, "--days", "30", "--force", "--json"))
                .at("/plan/partitions"))
        .hasSize(3);
    assertThat(table.rows()).hasSize(10);
  }

  @Tag("thorough")
  @Test
  void runUntilIdleWaitsForTheServiceWhichNeverForces() {
    TestTable table = threeOldAndOneNew();
    Object[] run = {
      "run",
      "--table",
      folder,
      "--until-idle",
      "--set",
      "windrow.services=expire",
      "--set",
      "hoodie.partition.ttl.strategy.days.retain=30"
    };

    assertThat(Invocation.of(run).status()).isOne();
    assertThat(table.rows()).hasSize(40);

    Invocation allowed =
        Invocation.of(
            Stream.concat(Stream.of(run), Stream.of("--set", "windrow.expire.max.percent=80"))
                .toArray());
    assertThat(allowed.status()).isZero();
    assertThat(allowed.out()).contains("Dropped 3 partitions");
    assertThat(table.rows()).hasSize(10);
  }

  @Test
  void flagsOfOverwritesAreWrongUsageElsewhere() throws IOException {
    FeaturedTable featured = new FeaturedTable(folder, "cow");
    List<String> before = featured.table.files();

    for (String flag : List.of("--dry-run", "--json", "--allow-empty")) {
      assertThat(featured.run("write", folder.resolve("rows.jsonl"), flag).status()).isEqualTo(2);
    }
    assertThat(featured.table.files()).isEqualTo(before);
  }

  private TestTable threeOldAndOneNew() {
    TestTable table = new TestTable(folder, TableVersion.NINE);
    table.clock().pass(Duration.ofDays(-40));
    table.commit("a", "b", "c");
    table.clock().pass(Duration.ofDays(40));
    table.commit("d");
    return table;
  }

  private static JsonNode json(Invocation outcome) {
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return Json.parseObject(outcome.out().getBytes(UTF_8));
  }
}
