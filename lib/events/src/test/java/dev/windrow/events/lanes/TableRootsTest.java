package dev.windrow.events.lanes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableRootsTest {
  @TempDir Path folder;

  private static TableRoots roots(String setting, String... watched) {
    return TableRoots.of(Settings.of(Map.of("windrow.table.roots", setting)), List.of(watched));
  }

  @ParameterizedTest
  @CsvSource({
    "hdfs://nn:8020/data, true",
    "hdfs://nn:8020/data/a/b, true",
    "s3a://bucket/t, true",
    "hdfs://nn:8020/database, false",
    "hdfs://nn:8020/data/../etc, false",
    "hdfs://nn:8020/data/.., false",
    "hdfs://nn:8020/data/t/.hoodie/metadata, false",
    "hdfs://nn:8021/data/t, false",
    "hdfs://other:8020/data/t, false",
    "hdfs:/data/t, false",
    "webhdfs://nn:8020/data/t, false",
    "s3a://bucket-2/t, false",
    "s3a://bucket@other/t, false",
    "file:/data/t, false",
    "data/t, false",
    "'', false"
  })
  void remoteTableMustLieUnderARootAsItIsSpelt(String table, boolean isAdmitted) {
    assertThat(roots("hdfs://nn:8020/data/, s3a://bucket").admits(table)).isEqualTo(isAdmitted);
  }

  @Test
  void localTableMustLieUnderARootOnceLinksAreFollowed() throws IOException {
    Path data = Files.createDirectory(folder.resolve("data"));
    Path other = Files.createDirectory(folder.resolve("database"));
    Files.createSymbolicLink(data.resolve("out"), other);
    Files.createSymbolicLink(data.resolve("dangling"), other.resolve("later"));
    TableRoots roots = roots(Files.createSymbolicLink(folder.resolve("alias"), data).toString());

    assertThat(List.of(data + "/new", "file:" + data, "file://" + folder + "/alias/t"))
        .allMatch(roots::admits);
    assertThat(
            List.of(
                other.toString(),
                data + "/out",
                data + "/out/new",
                data + "/dangling",
                data + "/../database",
                data + "/t\0",
                "file://host" + data,
                "FILE:" + data))
        .noneMatch(roots::admits);
  }

  @Test
  void withoutTheSettingAProcessKeepsToItsTablesAndAWorkerToLocalDisks() {
    String own = "file:" + folder.resolve("t");

    assertThat(List.of(own, own + "2", "s3a://bucket/t"))
        .map(roots("", own)::admits)
        .containsExactly(true, false, false);
    assertThat(List.of(own, own + "2", "s3a://bucket/t"))
        .map(roots("")::admits)
        .containsExactly(true, true, false);
  }

  @Test
  void relativeRootAndOwnTableOutsideTheRootsAreRefusedAtTheStart() {
    assertThatThrownBy(() -> roots("data")).hasMessageContaining("absolute path");
    assertThatThrownBy(() -> roots("s3a://a", "s3a://b/t"))
        .hasMessageContaining("s3a://b/t lies outside windrow.table.roots");
  }
}
