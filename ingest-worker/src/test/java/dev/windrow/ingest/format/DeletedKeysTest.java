package dev.windrow.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.TableVersion;
import dev.windrow.table.storage.Storage;
import dev.windrow.testkit.TestTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeletedKeysTest {
  @TempDir Path folder;

  private Storage storage() {
    return new TestTable(folder, TableVersion.NINE).open().storage();
  }

  @Test
  void theLatestKeysOutlastRestartsInFewFiles() {
    Storage storage = storage();
    DeletedKeys written = new DeletedKeys(storage, 20);
    String prefix = "long".repeat(20);
    for (int position = 1; position <= 40; position++) {
      written.add(prefix + position, position);
      written.save();
    }

    DeletedKeys read = new DeletedKeys(storage, 20);
    assertThat(storage.list(DeletedKeys.FOLDER)).hasSize(8);
    assertThat(IntStream.rangeClosed(21, 40))
        .noneMatch(position -> read.admits(prefix + position, position - 1));
    assertThat(read.admits(prefix + 40, 40)).isTrue();
    assertThat(read.admits(prefix + 1, 0)).isTrue();
  }

  @Test
  void storedFilesOfVersionOneAreReadAndLaterOnesRefused() {
    Storage storage = storage();
    storage.createIfAbsent(
        DeletedKeys.FOLDER + "/a.json", "{\"format\":1,\"keys\":{\"2:17\":900}}".getBytes(UTF_8));
    String key =
        new RowImage(Map.of("id", 17L), null, Schema.create(Schema.Type.NULL))
            .textOf(List.of("id"));
    assertThat(new DeletedKeys(storage, 10).admits(key, 899)).isFalse();

    storage.createIfAbsent(DeletedKeys.FOLDER + "/b.json", "{\"format\":9}".getBytes(UTF_8));
    assertThatThrownBy(() -> new DeletedKeys(storage, 10).admits(key, 899))
        .hasMessageContaining("Upgrade");
  }
}
