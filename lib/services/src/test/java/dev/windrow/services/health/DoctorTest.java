package dev.windrow.services.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.TableSpec;
import dev.windrow.client.write.TableServices;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.testkit.Archives;
import dev.windrow.testkit.TestTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoctorTest {
  private static final String PROVIDER = "hoodie.write.lock.provider";
  private static final String HUDI = "org.apache.hudi.client.transaction.lock.";

  private TestTable table;

  @BeforeEach
  void createTable(@TempDir Path root) {
    table = new TestTable(root, TableVersion.NINE);
  }

  private List<String> textsAt(HealthLevel level) {
    return Doctor.examine(table.open(), new NoServices()).stream()
        .filter(finding -> finding.level() == level)
        .map(Doctor.Finding::text)
        .toList();
  }

  @Test
  void withNoLockNamedItSaysThatHudiTakesNone() {
    assertThat(textsAt(HealthLevel.WARNING))
        .singleElement()
        .asString()
        .contains("which Hudi by default does not");
  }

  @Test
  void itsOwnAdviceForZooKeeperDrawsNoWarning() {
    table
        .set(PROVIDER, HUDI + "ZookeeperBasedLockProvider")
        .set("hoodie.write.lock.zookeeper.url", "127.0.0.1:1")
        .set("hoodie.write.lock.zookeeper.base_path", "/hudi");

    Map<String, String> advice = Doctor.writerSettings(table.open());
    advice.forEach(table::set);

    assertThat(advice).containsEntry("hoodie.write.lock.zookeeper.lock_key", "t");
    assertThat(Doctor.examine(table.open(), new NoServices()))
        .allMatch(finding -> finding.level() == HealthLevel.OK);
  }

  @ParameterizedTest
  @CsvSource({
    "hoodie.write.concurrency.mode, SINGLE_WRITER, an update can be lost",
    "hoodie.clustering.inline, true, rolls back Windrow's running plans",
    "hoodie.clustering.updates.strategy, SparkRejectUpdateStrategy, the writer fails",
    "hoodie.clustering.rollback.pending.replacecommit.on.conflict, true, rolls back a whole plan",
    PROVIDER + ", " + HUDI + "FileSystemBasedLockProvider, Hudi can delete"
  })
  void unsafeSettingOfAWriterIsNamed(String key, String value, String harm) {
    table.set(key, value);

    assertThat(textsAt(HealthLevel.WARNING)).anyMatch(text -> text.contains(harm));
  }

  @Test
  void writeWithoutAHeartbeatIsAWarningAndBehindALaterCommitAProblem() {
    table.commit("oslo");
    InstantTime dead = Archives.freeTime(table);
    table.put(InstantFile.requested(dead, Action.COMMIT));
    assertThat(textsAt(HealthLevel.WARNING)).anyMatch(text -> text.contains("has no heartbeat"));

    Archives.commit(table, Map.of());

    assertThat(textsAt(HealthLevel.PROBLEM)).anyMatch(text -> text.contains(dead.text()));
  }

  @Test
  void tableWithoutAKeyRefusesUpsertsWithNoWarning(@TempDir Path folder) {
    Schema schema = SchemaBuilder.record("row").fields().requiredLong("n").endRecord();
    table = new TestTable(folder, TableVersion.NINE, TableSpec.of(schema));

    assertThat(Doctor.report(table.open(), new NoServices()).refusals())
        .containsKey(TableOperation.UPSERT);
    assertThat(textsAt(HealthLevel.WARNING)).noneMatch(text -> text.contains("upsert"));
  }

  @Test
  void unknownLockIsAProblem() {
    table.set(PROVIDER, "com.example.ZookeeperBasedLockProvider");

    assertThat(textsAt(HealthLevel.PROBLEM))
        .singleElement()
        .asString()
        .contains("cannot take the lock com.example.");
  }

  @Test
  void housekeepingThatNobodyOrBothDoIsNamed() {
    table.commit("oslo");
    table
        .set("windrow.services", "clean")
        .set("hoodie.clean.automatic", "true")
        .set("hoodie.archive.automatic", "false");

    assertThat(textsAt(HealthLevel.WARNING))
        .anyMatch(text -> text.contains("both clean"))
        .anyMatch(text -> text.contains("add archive to windrow.services"));
    assertThat(Doctor.writerSettings(table.open()))
        .containsEntry("hoodie.clean.automatic", "false")
        .doesNotContainKey("hoodie.archive.automatic");
  }

  private static final class NoServices implements TableServices {
    @Override
    public void makeWay(Table table, InstantTime plan) {
      throw new AssertionError("The doctor cancelled a plan.");
    }

    @Override
    public void finish(Table table, InstantTime plan) {
      throw new AssertionError("The doctor finished a plan.");
    }
  }
}
