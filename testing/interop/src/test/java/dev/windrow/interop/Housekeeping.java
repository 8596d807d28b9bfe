package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.windrow.table.TableVersion;
import dev.windrow.table.archive.ArchivedTimeline;
import dev.windrow.table.storage.LocalStorage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;

/** Has a Hudi writer clean and archive a table of rides early, and remembers what it archives. */
final class Housekeeping {
  private static final int MOST_UPSERTS = 8;
  private static final String[] EAGER = {
    "hoodie.cleaner.commits.retained=1",
    "hoodie.keep.min.commits=2",
    "hoodie.keep.max.commits=3",
    "hoodie.metadata.compact.max.delta.commits=2"
  };

  private final HudiTable table;
  private final Map<String, byte[]> onceActive = new HashMap<>();

  Housekeeping(HudiTable table) {
    this.table = table;
  }

  /** Only archiving a replacecommit shows whether the files that it replaced are really gone. */
  void upsertUntilArchived(String instantFile) throws IOException {
    for (int ts = 2; table.files().timeline().contains(instantFile); ts++) {
      assertThat(ts - 2).as("upserts without archiving %s", instantFile).isLessThan(MOST_UPSERTS);
      for (String name : table.files().timeline()) {
        onceActive.put(name, Files.readAllBytes(table.files().timelineFolder().resolve(name)));
      }
      Rides.upsert(table, 4, ts, EAGER);
      if (!table.files().timeline().contains(instantFile)) {
        Rides.assertEachKeyOnce(table, 4, ts);
      }
    }
  }

  void assertWindrowReadsTheArchive(HudiRelease release) throws IOException {
    TableVersion version = TableVersion.of(Integer.toString(release.tableVersion())).orElseThrow();
    Map<String, byte[]> archived = new HashMap<>();
    new ArchivedTimeline(
            new LocalStorage(table.folder()),
            version,
            version.hasSecondLayout() ? ".hoodie/timeline/history" : ".hoodie/archived")
        .forEachFile(
            time -> true, Optional.empty(), (file, bytes) -> archived.put(file.name(), bytes));

    List<String> active = table.files().timeline();
    assertThat(archived.keySet())
        .isSubsetOf(onceActive.keySet())
        .anyMatch(name -> name.matches("\\d+\\.(clustering|replacecommit)\\.requested"))
        .containsAll(
            onceActive.keySet().stream()
                .filter(name -> !active.contains(name) && !name.matches(".*(requested|inflight)"))
                .toList());
    for (Map.Entry<String, byte[]> file : archived.entrySet()) {
      byte[] original = onceActive.get(file.getKey());
      if (version.hasSecondLayout() || original.length == 0) {
        assertThat(file.getValue()).as(file.getKey()).isEqualTo(original);
      } else {
        assertSameMeaning(file.getKey(), parse(file.getValue()), parse(original));
      }
    }
  }

  /** Hudi's version 6 archiver drops the fields that its own schemas lack. */
  private static void assertSameMeaning(String path, JsonNode archived, JsonNode original) {
    if (archived.isObject()) {
      assertThat(archived.isEmpty()).as(path).isEqualTo(original.isEmpty());
      for (Map.Entry<String, JsonNode> field : archived.properties()) {
        if (original.hasNonNull(field.getKey())) {
          assertSameMeaning(
              path + "/" + field.getKey(), field.getValue(), original.get(field.getKey()));
        }
      }
    } else if (archived.isArray()) {
      assertThat(archived).as(path).hasSameSizeAs(original);
      for (int i = 0; i < archived.size(); i++) {
        assertSameMeaning(path + "/" + i, archived.get(i), original.get(i));
      }
    } else {
      assertThat(archived).as(path).isEqualTo(original);
    }
  }

  private static JsonNode parse(byte[] file) throws IOException {
    if (file[0] == '{') {
      return new ObjectMapper().readTree(file);
    }
    try (DataFileStream<GenericRecord> records =
        new DataFileStream<>(new ByteArrayInputStream(file), new GenericDatumReader<>())) {
      return new ObjectMapper().readTree(records.next().toString());
    }
  }
}
