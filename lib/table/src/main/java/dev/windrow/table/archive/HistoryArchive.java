package dev.windrow.table.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The archive of versions 8 and 9: the Parquet files that the newest manifest lists. */
final class HistoryArchive implements Archive {
  private static final Pattern MANIFEST = Pattern.compile("manifest_(\\d{1,18})");
  private static final Pattern DATA_FILE = Pattern.compile("\\d+_(\\d+)_\\d+\\.parquet");

  private final Storage storage;
  private final String folder;

  HistoryArchive(Storage storage, String folder) {
    this.storage = storage;
    this.folder = folder;
  }

  @Override
  public void read(
      Predicate<InstantTime> wanted, Optional<InstantTime> from, Consumer<ArchivedFile> sink) {
    for (String name : newestManifest().map(this::filesIn).orElse(List.of())) {
      if (from.filter(time -> endsBefore(name, time)).isEmpty()) {
        try (HistoryFile file = new HistoryFile(storage, folder + "/" + name)) {
          for (Optional<HistoryRow> row = file.next(); row.isPresent(); row = file.next()) {
            if (wanted.test(row.get().completed().name().time())) {
              row.get().pending().ifPresent(sink);
              sink.accept(row.get().completed());
            }
          }
        }
      }
    }
  }

  private static boolean endsBefore(String name, InstantTime time) {
    Matcher parts = DATA_FILE.matcher(name);
    return parts.matches() && new InstantTime(parts.group(1)).isBefore(time);
  }

  /** The archiver deletes and rewrites {@code _version_}, so it can be missing or empty. */
  private Optional<String> newestManifest() {
    return storage
        .read(folder + "/_version_")
        .map(bytes -> "manifest_" + new String(bytes, UTF_8).strip())
        .filter(MANIFEST.asMatchPredicate())
        .or(
            () ->
                storage.list(folder).stream()
                    .map(StorageEntry::name)
                    .filter(MANIFEST.asMatchPredicate())
                    .max(Comparator.comparingInt(String::length).thenComparing(name -> name)));
  }

  /** Names start with their earliest instant, so their order is that of time. */
  private List<String> filesIn(String manifest) {
    String path = folder + "/" + manifest;
    try {
      byte[] bytes = storage.read(path).orElseThrow(() -> new IOException("it is missing"));
      JsonNode files = new ObjectMapper().readTree(bytes).path("files");
      if (!files.isArray()) {
        throw new IOException("it has none");
      }
      return files.findValuesAsText("fileName").stream().sorted().toList();
    } catch (IOException failure) {
      throw Archive.damaged("the list of files", storage.locationOf(path), failure);
    }
  }
}
