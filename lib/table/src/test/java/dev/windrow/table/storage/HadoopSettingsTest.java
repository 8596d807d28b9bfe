package dev.windrow.table.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HadoopSettingsTest {
  private static final String SITE =
      "<configuration><property><name>%s</name><value>%s</value></property></configuration>";

  @TempDir Path folder;

  @Test
  void siteFilesWinOverDefaultsAndTheUserWinsOverBoth() throws IOException {
    Files.writeString(folder.resolve("core-site.xml"), SITE.formatted("fs.s3a.retry.limit", "9"));
    Files.writeString(folder.resolve("hdfs-site.xml"), SITE.formatted("dfs.replication", "2"));

    assertThat(HadoopSettings.complete(Map.of(), folder.toString()))
        .containsEntry("fs.s3a.retry.limit", "9")
        .containsEntry("dfs.replication", "2");
    assertThat(HadoopSettings.complete(Map.of("dfs.replication", "1"), folder.toString()))
        .containsEntry("dfs.replication", "1");
  }

  @Test
  void malformedSiteFileIsNamedAndNotQuoted() throws IOException {
    Files.writeString(
        folder.resolve("core-site.xml"), SITE.formatted("fs.s3a.secret.key", "&hush;"));

    assertThatThrownBy(() -> HadoopSettings.complete(Map.of(), folder.toString()))
        .hasMessageContaining("core-site.xml")
        .hasMessageNotContaining("hush")
        .hasNoCause();
  }
}
