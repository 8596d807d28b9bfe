package dev.windrow.interop;

import dev.windrow.table.Table;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Tables that Hudi fills from a change stream, for the cases of one release. */
abstract class StreamingTables {
  static final String WRITE = "hoodie.datasource.write.";
  static final List<String> BUCKETS =
      List.of("hoodie.index.type=BUCKET", "hoodie.bucket.index.num.buckets=2");
  static final List<String> RINGS =
      List.of(
          "hoodie.index.type=BUCKET",
          "hoodie.index.bucket.engine=CONSISTENT_HASHING",
          "hoodie.bucket.index.num.buckets=3");
  static final String[] SPLIT = {
    "hoodie.parquet.max.file.size=100", "hoodie.bucket.index.max.num.buckets=5"
  };
  static final String[] MERGE = {"hoodie.bucket.index.min.num.buckets=2"};

  private static final int BATCHES = Integer.getInteger("windrow.history.batches", 4);

  final HudiRelease release;
  @TempDir Path folder;
  ChangeStream changes;

  StreamingTables(HudiRelease release) {
    this.release = release;
  }

  /** A table to which Hudi has written some batches. */
  SharedTable table(String type, Payload payload, int batches, List<String> features)
      throws Exception {
    List<String> settings =
        new ArrayList<>(
            List.of(
                "hoodie.table.name=changes",
                WRITE + "table.type=" + type,
                WRITE + "operation=upsert",
                WRITE + "recordkey.field=id",
                WRITE + "partitionpath.field=city",
                "hoodie.compact.inline=false",
                "hoodie.clean.automatic=false",
                "hoodie.parquet.small.file.limit=0",
                "hoodie.index.bloom.num_entries=100",
                "hoodie.metadata.index.column.stats.enable=false"));
    settings.addAll(payload.settings(release));
    settings.addAll(features);
    SharedTable table = new SharedTable(Hudi.shared(release), folder.resolve("table"), settings);
    changes = new ChangeStream(payload);
    for (int batch = 0; batch < batches; batch++) {
      table.hudiUpserts(changes.next());
    }
    return table;
  }

  SharedTable logged(Payload payload, List<String> features) throws Exception {
    return table("MERGE_ON_READ", payload, BATCHES, features);
  }

  /** The services must change no row, and both must go on writing alike. */
  void serve(SharedTable table, Runnable services) throws IOException {
    List<String> rows = table.assertBothRead();
    services.run();
    table.clean();
    table.assertHudiStillReads(rows);
    table.assertBothUpsertAlike(changes.next(), folder.resolve("twin"));
  }

  static List<String> both(List<String> some, List<String> more) {
    return Stream.concat(some.stream(), more.stream()).toList();
  }

  static List<FileGroupId> groupsOf(SharedTable shared) {
    Table table = shared.open();
    return new FileSystemView(table, table.readTimeline())
        .latestSlices().stream().map(FileSlice::group).toList();
  }
}
