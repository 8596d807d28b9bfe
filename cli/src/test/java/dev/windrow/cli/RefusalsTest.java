package dev.windrow.cli;

import static dev.windrow.cli.FeaturedTable.OPTIONS;
import static dev.windrow.cli.FeaturedTable.VIEW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.timeline.InstantTime;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each feature stops the operations that it endangers and no other, and doctor says which. */
class RefusalsTest {
  private static final String ON_ROWS = "read insert upsert cluster compact log-compact";
  private static final String CHANGES = "cluster insert upsert compact log-compact clean archive";
  private static final String BY_FILE_ID = "insert upsert cluster";

  @TempDir Path folder;

  @Tag("slow")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mor|upsert; file " + VIEW + "|cluster|upserts by Flink",
        "cow|upsert; file .hoodie/.aux/ckp_meta_7/1.COMPLETED|cluster|ckp_meta_7",
        "cow|upsert; set index.type=FLINK_STATE|cluster|FLINK_STATE",
        "cow|file " + OPTIONS + " write.operation=upsert|cluster|write.operation=upsert",
        "cow|file " + OPTIONS + " pk.columns=id|cluster|a primary key",
        "mor|file " + VIEW + "; file " + OPTIONS + " write.operation=insert|''|''",
        "mor|upsert; file " + VIEW + "; set windrow.flink.allow=cluster|''|''",
        "mor|upsert; property hoodie.compaction.record.merger.strategy=a1|" + ON_ROWS + "|=a1",
        "mor|property hoodie.record.merge.strategy.id=a1|" + ON_ROWS + "|custom merger",
        "mor|set hoodie.datasource.write.record.merger.impls=my.First|" + ON_ROWS + "|my.First",
        "mor|file " + OPTIONS + " payload.class=my.Payload|" + ON_ROWS + "|my.Payload",
        "cow|property hoodie.record.merge.strategy.id=a1|upsert|custom merger",
        "cow|number; forget|" + BY_FILE_ID + "|numbered file ids",
        "mor|upsert; set index.type=BUCKET|" + BY_FILE_ID + "|index.type=BUCKET",
        "cow|file " + OPTIONS + " index.type=BUCKET|" + BY_FILE_ID + "|table_option",
        "mor|set hoodie.write.concurrency.mode=NON_BLOCKING_CONCURRENCY_CONTROL|"
            + BY_FILE_ID
            + "|NON_BLOCKING",
        "cow|set hoodie.index.type=HBASE|" + BY_FILE_ID + "|HBASE",
        "mor|property hoodie.table.cdc.enabled=true|upsert|capture",
        "mor|metadata files,expr_index_a|insert upsert cluster compact log-compact"
            + " clean|expression",
        "mor|property hoodie.table.base.file.format=ORC|read " + CHANGES + "|ORC",
        "mor|set hoodie.write.lock.provider=my.Lock|" + CHANGES + "|my.Lock",
        "cow|set hoodie.clustering.plan.strategy.sort.columns=scroe|cluster|scroe",
        "mor|property hoodie.table.metadata.partitions=files|" + CHANGES + "|it is missing",
        "mor|cut .hoodie .*|''|''",
        "mor|cut .hoodie hoodie.table.version.*|''|''",
        "mor|cut .hoodie hoodie.table.type.*|read " + CHANGES + "|hoodie.properties is cut short",
        "mor|metadata files; cut .hoodie .*|" + CHANGES + "|t/.hoodie/hoodie.properties is cut",
        "mor|metadata files; cut .hoodie/metadata/.hoodie .*|" + CHANGES + "|metadata/.hoodie/",
        "mor|metadata files; property hoodie.table.index.defs.path=.hoodie/i.json;"
            + " file .hoodie/i.json {|"
            + CHANGES
            + "|i.json is damaged"
      })
  void doctorAndTheCommandsRefuseTheSameOperationsInTheSameWords(
      String type, String steps, String refused, String cause) throws IOException {
    FeaturedTable featured = new FeaturedTable(folder, type).after(steps);
    Set<String> expected = refused.isEmpty() ? Set.of() : Set.of(refused.split(" ", -1));

    JsonNode doctor = featured.doctor();

    for (String operation : ("read " + CHANGES).split(" ", -1)) {
      if (expected.contains(operation)) {
        List<String> files = featured.table.files();
        String reason = doctor.path("refusals").path(operation).asText();
        featured.perform(operation).assertOneMessage(1, cause, reason);
        assertThat(reason).as(operation).contains(cause);
        assertThat(doctor.get("findings").findValuesAsText("text")).contains(reason);
        assertThat(featured.table.files()).isEqualTo(files);
      } else {
        featured.succeed(operation);
        assertThat(doctor.path("refusals").path(operation).asText()).as(operation).isEmpty();
      }
    }
    assertThat(doctor.get("canServe").asBoolean())
        .isEqualTo(
            doctor.path("refusals").path("cluster").asText().contains("buckets are never merged")
                || Stream.of("cluster", "compact").noneMatch(expected::contains));
  }

  @Test
  void archivedUpsertCountsAlthoughEveryActiveCommitAppends() throws IOException {
    FeaturedTable featured = new FeaturedTable(folder, "cow");
    featured.put(VIEW, "");
    assertThat(featured.run("cluster", "--dry-run").status()).isZero();
    featured.settings.addAll(
        List.of(
            "hoodie.keep.min.commits=2",
            "hoodie.keep.max.commits=2",
            "hoodie.clean.policy=KEEP_LATEST_FILE_VERSIONS"));
    for (String operation : "upsert insert insert insert clean archive".split(" ", -1)) {
      featured.succeed(operation);
    }

    featured
        .run("cluster")
        .assertOneMessage(1, "the archived upsert", "windrow.flink.allow=cluster");
    featured.run("cluster").assertOneMessage(1, "the archived upsert");
  }

  @Test
  void bucketsThatNoCommitShowsAreSeenInTheSlicesAndInHudisPlan() throws IOException {
    FeaturedTable featured = new FeaturedTable(folder, "cow");
    featured.numberFiles();

    featured.run("cluster").assertOneMessage(1, "bucket index");
    featured.perform("upsert").assertOneMessage(1, "bucket index");
    // A read is refused too, because the files that the commits list have been renamed.
    assertThat(featured.run("doctor").out())
        .contains(
            "cannot serve",
            "It refuses: read, insert, upsert, cluster, overwrite.",
            "bucket index");

    InstantTime plan = featured.table.scheduleAsHudi(featured.table.slices());
    List<String> files = featured.table.files();

    featured.run("cluster").assertOneMessage(1, "bucket index");
    assertThat(featured.table.files()).isEqualTo(files);
    assertThat(featured.run("cancel", plan).status()).isZero();
  }

  @Test
  void misspeltRetentionIsAProblemWhateverTheServicesAre() throws IOException {
    FeaturedTable featured = new FeaturedTable(folder, "cow");
    featured.settings.add("hoodie.clean.comits.retained=100");

    Invocation doctor = featured.run("doctor");

    assertThat(doctor.status()).isOne();
    assertThat(doctor.out()).contains("It refuses: clean, archive, expire.", "comits");
  }

  @Test
  void refusedInlineClusteringStopsNeitherTheWriteNorCompaction() throws IOException {
    FeaturedTable featured = new FeaturedTable(folder, "mor");
    featured.put(OPTIONS, "write.operation=upsert\n");
    Map.of(
            "hoodie.clustering.inline", "true",
            "hoodie.clustering.inline.max.commits", "1",
            "hoodie.compact.inline", "true",
            "hoodie.compact.inline.max.delta.commits", "1")
        .forEach((key, value) -> featured.settings.add(key + "=" + value));

    featured.succeed("upsert");

    assertThat(featured.run("timeline").out()).contains("COMPACT").doesNotContain("CLUSTER");
  }

  @Tag("slow")
  @Test
  void runGoesOnWithTheOtherServicesOfATableThatCannotBeClustered() throws IOException {
    FeaturedTable featured = new FeaturedTable(folder, "mor");
    featured.succeed("upsert");
    featured.put(VIEW, "");
    featured.settings.add("hoodie.compact.inline.max.delta.commits=1");

    assertThat(featured.run("run", "--until-idle").status()).isOne();

    assertThat(featured.run("timeline").out()).contains("COMPACT").doesNotContain("CLUSTER");
    featured.settings.add("windrow.services=compact");
    assertThat(featured.run("doctor").out())
        .contains(
            "can serve", "in part", "It refuses: cluster, overwrite, drop-partition, expire.");
  }
}
