package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.client.Operation;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.compaction.LogCompaction;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Hudi's change queries give the same answer after Windrow's services. */
abstract class CaptureContract extends StreamingTables {
  private static final List<String> CAPTURE = List.of("hoodie.table.cdc.enabled=true");

  CaptureContract(HudiRelease release) {
    super(release);
  }

  private static List<String> changesIn(SharedTable table, String since) throws IOException {
    return table
        .hudi
        .query(
            "select op, ts_ms, before, after from $table",
            "hoodie.datasource.query.type=incremental",
            "hoodie.datasource.query.incremental.format=cdc",
            "hoodie.datasource.read.begin.instanttime=" + since)
        .stream()
        .map(ObjectNode::toString)
        .toList();
  }

  private static List<String> changeFiles(SharedTable table) throws IOException {
    return table.hudi.files().contents().keySet().stream()
        .filter(file -> file.endsWith(".cdc"))
        .toList();
  }

  @Test
  void copyOnWriteIsClusteredAndLosesItsOldChangeFiles() throws Exception {
    SharedTable table = table("COPY_ON_WRITE", Payload.PLAIN, 2, CAPTURE);
    List<String> changed = changesIn(table, "0");
    ObjectNode added = new ChangeStream(Payload.PLAIN).next().get(0).put("id", "key-new");
    assertThatThrownBy(
            () -> table.client().write(Operation.UPSERT, ChangeStream.input(List.of(added))))
        .hasMessageContaining("change data capture");
    table
        .client("hoodie.parquet.small.file.limit=100MiB")
        .write(Operation.INSERT, ChangeStream.input(List.of(added)));
    List<String> rows = table.assertBothRead();

    table.run(new Clustering(), "windrow.clustering.size.ratio.percent=0");

    assertThat(changesIn(table, "0"))
        .containsAll(changed)
        .filteredOn(change -> !changed.contains(change))
        .singleElement()
        .asString()
        .contains("key-new");
    assertThat(changeFiles(table)).isNotEmpty();
    table.clean();
    assertThat(changeFiles(table)).isEmpty();
    table.assertHudiStillReads(rows);
    table.hudiUpserts(changes.next());
    assertThat(table.assertBothRead())
        .map(row -> row.substring(0, row.indexOf(' ')))
        .doesNotHaveDuplicates();
  }

  @Test
  void mergeOnReadIsCompacted() throws Exception {
    SharedTable table = table("MERGE_ON_READ", Payload.PLAIN, 3, CAPTURE);
    List<String> changed = changesIn(table, "0");
    List<String> rows = table.assertBothRead();

    table.run(new LogCompaction(), "hoodie.log.compaction.blocks.threshold=2");
    table.run(new Compaction());

    assertThat(changesIn(table, "0")).isNotEmpty().containsExactlyInAnyOrderElementsOf(changed);
    table.hudiUpserts(changes.next());
    assertThat(changesIn(table, "0")).containsAll(changed).hasSizeGreaterThan(changed.size());
    assertThat(table.assertBothRead()).isNotEqualTo(rows);
  }
}
