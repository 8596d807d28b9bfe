package dev.windrow.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * The latest deleted keys, each with the source position of its delete. Hudi forgets a delete once
 * it is in a base file, and an older change that came afterwards would bring the row back.
 *
 * <p>They are kept in files beside the timeline, and are written before the commit of the deletes.
 * If that commit fails they are still true, since the deletes are then read again.
 */
final class DeletedKeys {
  static final String FOLDER = ".hoodie/.windrow/deleted-keys";
  private static final int FORMAT = 1;
  private static final int MAX_FILES = 32;

  /** A longer key is kept as its digest, which bounds the memory for each. */
  private static final int MAX_KEY_LENGTH = 48;

  private final Storage storage;
  private final int limit;
  private final Map<String, Long> positions = new HashMap<>();
  private final Map<String, Long> unsaved = new HashMap<>();
  private final Set<String> files = new HashSet<>();
  private boolean isCurrent;

  DeletedKeys(Storage storage, int limit) {
    this.storage = storage;
    this.limit = limit;
  }

  /** Whether the key was deleted after a change at this position. */
  boolean outdates(String key, long position) {
    if (!isCurrent) {
      load();
    }
    return position < positions.getOrDefault(shortened(key), Long.MIN_VALUE);
  }

  void add(String key, long position) {
    String name = shortened(key);
    remember(name, position);
    if (positions.containsKey(name)) {
      unsaved.merge(name, position, Math::max);
    }
  }

  /** Writes the new keys. The next look reads those that other workers have written meanwhile. */
  void save() {
    if (!unsaved.isEmpty()) {
      load();
      boolean merges = files.size() >= MAX_FILES;
      ObjectNode content = JsonNodeFactory.instance.objectNode().put("format", FORMAT);
      ObjectNode keys = content.putObject("keys");
      (merges ? positions : unsaved).forEach(keys::put);
      String name = UUID.randomUUID() + ".json";
      storage.createIfAbsent(FOLDER + "/" + name, content.toString().getBytes(UTF_8));
      unsaved.clear();
      if (merges) {
        storage.deleteFiles(files.stream().map(file -> FOLDER + "/" + file).toList());
        files.clear();
      }
      files.add(name);
    }
    isCurrent = false;
  }

  /** A file that has vanished was merged into a newer one, which the next listing shows. */
  private void load() {
    boolean isWhole;
    do {
      List<String> listed =
          storage.list(FOLDER).stream()
              .map(StorageEntry::name)
              .filter(name -> name.matches("[\\w-]+\\.json"))
              .toList();
      files.retainAll(listed);
      isWhole = listed.stream().allMatch(name -> files.contains(name) || read(name));
    } while (!isWhole);
    isCurrent = true;
  }

  private boolean read(String name) {
    String path = FOLDER + "/" + name;
    Optional<byte[]> bytes = storage.read(path);
    if (bytes.isEmpty()) {
      return false;
    }
    try {
      JsonNode content = Json.parseObject(bytes.get());
      if (content.path("format").asInt() != FORMAT) {
        throw new WindrowException(
            "%s is in a format of a later release. Upgrade Windrow."
                .formatted(storage.locationOf(path)));
      }
      content.path("keys").forEachEntry((key, position) -> remember(key, position.asLong()));
    } catch (MalformedException damage) {
      throw new WindrowException(
          "%s is damaged: %s. Delete it to go on without its keys."
              .formatted(storage.locationOf(path), damage.getMessage()),
          damage);
    }
    files.add(name);
    return true;
  }

  /** Forgets the oldest keys a quarter of the limit at a time, so that sorting them is rare. */
  private void remember(String key, long position) {
    positions.merge(key, position, Math::max);
    if (positions.size() > limit + limit / 4L) {
      List<String> oldest =
          positions.entrySet().stream()
              .sorted(Map.Entry.comparingByValue())
              .limit(positions.size() - limit)
              .map(Map.Entry::getKey)
              .toList();
      oldest.forEach(positions::remove);
      oldest.forEach(unsaved::remove);
    }
  }

  private static String shortened(String key) {
    return key.length() <= MAX_KEY_LENGTH
        ? key
        : UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).toString();
  }
}
