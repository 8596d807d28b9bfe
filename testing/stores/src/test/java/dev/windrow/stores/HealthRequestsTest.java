package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.interop.S3Proxy;
import dev.windrow.interop.S3Proxy.Request;
import dev.windrow.services.health.HealthCheck;
import dev.windrow.services.health.PlanGain;
import dev.windrow.services.health.TableHealth;
import dev.windrow.table.TableVersion;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.storage.Storages;
import dev.windrow.testkit.TestClock;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a check of health asks of S3. It has a proxy of its own, to which no probe has been sent.
 */
class HealthRequestsTest {
  @Test
  void checkWritesNothingReadsNoDataFileAndListsOnce(@TempDir Path folder) throws IOException {
    TestTable local = new TestTable(folder, TableVersion.NINE).commits(4, "a", "b", "c");
    String lost = local.slices().get(0).asInput().basePath();
    Files.delete(folder.resolve(lost));
    String location = new SampleTable(folder).upload();

    try (S3Proxy proxy = new S3Proxy()) {
      Tables tables =
          new Tables(
              Settings.DEFAULTS,
              place -> Storages.at(place, proxy.hadoopSettings()),
              new TestClock(),
              new HudiMetadataTable());
      List<TableHealth> reports = new ArrayList<>();
      Faults check = new Faults();
      Faults probe = new Faults();
      proxy.during(location, check.noteAll(), () -> reports.add(HealthCheck.of(tables, location)));
      proxy.during(location, probe.noteAll(), tables.open(location).storage()::requireAtomicCreate);

      assertThat(reports.get(0).findings())
          .singleElement()
          .matches(finding -> finding.text().contains(lost));
      assertThat(reports.get(0).work()).map(PlanGain::filesBefore).containsExactly(11L);
      assertThat(check.hit())
          .noneMatch(Request::isWrite)
          .hasSizeLessThanOrEqualTo(16)
          .filteredOn(
              request -> request.target().contains("city") && !request.target().endsWith(lost))
          .singleElement()
          .matches(request -> request.target().contains("list-type"));
      assertThat(probe.hit()).anyMatch(Request::isWrite);
    }
  }
}
