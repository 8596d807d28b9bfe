package dev.windrow.table.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.Transaction;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Every version of a table's internal schema, and which of them each write has. Thread-safe. */
public final class SchemaHistory {
  private static final String FOLDER = ".hoodie/.schema";
  private static final Pattern FILE = Pattern.compile("(\\d+)(_\\d+)?\\.schemacommit");

  private final Storage storage;
  private final NavigableMap<Long, SchemaVersion> versions = new TreeMap<>();
  private final Map<InstantTime, SchemaVersion> ofWrites = new HashMap<>();
  private final Optional<byte[]> file;

  private SchemaHistory(Storage storage, Timeline timeline) {
    this.storage = storage;
    Optional<String> path =
        files().entrySet().stream()
            .filter(named -> timeline.isCommitted(named.getKey()))
            .map(Map.Entry::getValue)
            .reduce((older, newer) -> newer);
    this.file = path.flatMap(storage::read);
    file.ifPresent(
        bytes ->
            parse(
                    path.orElseThrow(),
                    bytes,
                    tree -> Json.list(tree.path("schemas"), SchemaVersion::parse))
                .forEach(version -> versions.put(version.id(), version)));
    Map<String, SchemaVersion> parsed = new HashMap<>();
    for (TimelineInstant write : timeline.completedWrites()) {
      String json = timeline.metadata(write).extra().get(SchemaVersion.KEY);
      if (json != null) {
        SchemaVersion version =
            parsed.computeIfAbsent(
                json,
                text ->
                    parse(
                        timeline.pathOf(write.file()), text.getBytes(UTF_8), SchemaVersion::parse));
        ofWrites.put(write.time(), version);
        versions.putIfAbsent(version.id(), version);
      }
    }
  }

  /** Empty unless an active commit has an internal schema. Only then is storage asked. */
  public static Optional<SchemaHistory> of(Table table, Timeline timeline) {
    return timeline.completedWrites().stream()
            .anyMatch(write -> timeline.metadata(write).extra().containsKey(SchemaVersion.KEY))
        ? Optional.of(
            timeline.index(
                SchemaHistory.class, snapshot -> new SchemaHistory(table.storage(), snapshot)))
        : Optional.empty();
  }

  public SchemaVersion latest() {
    return versions.lastEntry().getValue();
  }

  /**
   * The version of a write's files. Before the first version nothing was renamed, so that serves.
   */
  public SchemaVersion at(InstantTime write) {
    SchemaVersion recorded = ofWrites.get(write);
    if (recorded != null) {
      return recorded;
    }
    Map.Entry<Long, SchemaVersion> before = versions.floorEntry(Long.parseLong(write.text()));
    if (before == null && file.isEmpty()) {
      throw new WindrowException(
          "%s has no history of the schema, so it is unknown which columns the files of %s have. Restore that folder."
              .formatted(storage.locationOf(FOLDER), write));
    }
    return (before == null ? versions.firstEntry() : before).getValue();
  }

  /**
   * Stores the history once more under a write that is about to complete, because Hudi reads it
   * only from an active commit. Like Hudi, it deletes the copies of archived writes.
   */
  public void repeatFor(InstantTime write, Transaction transaction, Timeline timeline) {
    file.ifPresent(
        bytes -> {
          transaction.place(FOLDER + "/" + write + ".schemacommit", out -> out.write(bytes));
          NavigableMap<InstantTime, String> copies = files();
          copies.keySet().removeIf(time -> !timeline.isCommitted(time));
          copies.pollLastEntry();
          copies.entrySet().stream()
              .filter(copy -> timeline.isBeforeStart(copy.getKey()))
              .forEach(copy -> storage.delete(copy.getValue()));
        });
  }

  private NavigableMap<InstantTime, String> files() {
    NavigableMap<InstantTime, String> paths = new TreeMap<>();
    for (StorageEntry entry : storage.list(FOLDER)) {
      Matcher name = FILE.matcher(entry.name());
      if (name.matches()) {
        paths.put(new InstantTime(name.group(1)), FOLDER + "/" + entry.name());
      }
    }
    return paths;
  }

  private <T> T parse(String path, byte[] bytes, Function<JsonNode, T> reading) {
    try {
      return reading.apply(Json.parseObject(bytes));
    } catch (MalformedException damage) {
      throw new WindrowException(
          "The schema in %s is damaged: %s."
              .formatted(storage.locationOf(path), damage.getMessage()),
          damage);
    }
  }
}
