package dev.windrow.table.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest extends StorageContract {
  @TempDir Path root;

  @Override
  Storage storage() {
    return new LocalStorage(root);
  }

  @Test
  void hadoopsChecksumDoesNotOutliveItsFile() throws IOException {
    Files.writeString(root.resolve("lock"), "");
    Files.writeString(root.resolve(".lock.crc"), "crc");
    Files.writeString(root.resolve(".new.crc"), "crc");

    storage().delete("lock");
    storage().createIfAbsent("new", new byte[] {1});

    assertThat(root.toFile().list()).containsExactly("new");
  }

  @Test
  void everySpellingOfAFolderIsOneLocation() throws IOException {
    Path table = Files.createDirectory(root.resolve("t")).toRealPath();
    Path link = Files.createSymbolicLink(root.resolve("link"), table);

    assertThat(
            List.of(
                table + "/", "file:" + table, "file://" + table, link.toString(), table + "/../t"))
        .map(spelling -> Storages.at(spelling, Map.of()).location())
        .containsOnly("file:" + table);
  }
}
