package dev.windrow.ingest.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.client.WriteConflictException;
import dev.windrow.table.codec.NoteFiles;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.util.Arrays;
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
  static final String FOLDER = NoteFiles.FOLDER + "/deleted-keys";
  private static final int MAX_FILES = 32;

  /** A longer key is kept as its digest, which bounds the memory for each. */
  private static final int MAX_KEY_LENGTH = 48;

  record Note(Map<String, Long> keys) {}

  private final Storage storage;
  private final int limit;
  private final Map<String, Long> positions = new HashMap<>();
  private final Map<String, Long> unsaved = new HashMap<>();
  private final Set<String> files = new HashSet<>();
  private boolean isLoaded;

  /** The hash of the key and the position of each change that may not be committed yet. */
  private long[] admitted = new long[64];

  private int admittedEnd;
  private int admittedBefore;

  DeletedKeys(Storage storage, int limit) {
    this.storage = storage;
    this.limit = limit;
  }

  /** Whether a change at this position may be written, as the key has no later delete. */
  boolean admits(String key, long position) {
    if (!isLoaded) {
      load();
    }
    String name = shortened(key);
    if (position < positions.getOrDefault(name, Long.MIN_VALUE)) {
      return false;
    }
    if (admittedEnd == admitted.length) {
      admitted = Arrays.copyOf(admitted, 2 * admittedEnd);
    }
    admitted[admittedEnd++] = hashOf(name);
    admitted[admittedEnd++] = position;
    return true;
  }

  void add(String key, long position) {
    String name = shortened(key);
    remember(name, position);
    if (positions.containsKey(name)) {
      unsaved.merge(name, position, Math::max);
    }
  }

  /** Reads what other workers have deleted meanwhile, and writes this worker's new keys. */
  void save() {
    Map<Long, Long> theirs = load();
    for (int i = 0; i < admittedEnd && !theirs.isEmpty(); i += 2) {
      if (admitted[i + 1] < theirs.getOrDefault(admitted[i], Long.MIN_VALUE)) {
        throw new WriteConflictException(
            "Another worker has deleted a row of %s since this one read an older change of it. Nothing was written."
                .formatted(storage.location()));
      }
    }
    // Records that were decoded before this commit may belong to the next, so they stay for it.
    System.arraycopy(admitted, admittedBefore, admitted, 0, admittedEnd - admittedBefore);
    admittedEnd -= admittedBefore;
    admittedBefore = admittedEnd;
    if (!unsaved.isEmpty()) {
      write();
    }
  }

  private void write() {
    boolean merges = files.size() >= MAX_FILES;
    String name = UUID.randomUUID() + ".json";
    NoteFiles.create(storage, FOLDER + "/" + name, new Note(merges ? positions : unsaved));
    unsaved.clear();
    if (merges) {
      storage.deleteFiles(files.stream().map(file -> FOLDER + "/" + file).toList());
      files.clear();
    }
    files.add(name);
  }

  /** Reads the files that are new, and returns the deletes that were not known, by their hashes. */
  private Map<Long, Long> load() {
    Map<Long, Long> news = new HashMap<>();
    boolean isWhole;
    do {
      List<String> listed =
          storage.list(FOLDER).stream()
              .map(StorageEntry::name)
              .filter(name -> name.matches("[\\w-]+\\.json"))
              .toList();
      files.retainAll(listed);
      // A file that has vanished was merged into a newer one, which the next listing shows.
      isWhole = listed.stream().allMatch(name -> files.contains(name) || read(name, news));
    } while (!isWhole);
    isLoaded = true;
    return news;
  }

  private boolean read(String name, Map<Long, Long> news) {
    Optional<Note> note = NoteFiles.read(storage, FOLDER + "/" + name, Note.class);
    if (note.isEmpty()) {
      return false;
    }
    note.get()
        .keys
        .forEach(
            (key, position) -> {
              if (position > positions.getOrDefault(key, Long.MIN_VALUE)) {
                news.merge(hashOf(key), position, Math::max);
                remember(key, position);
              }
            });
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

  /** A collision costs one needless reading of the records. */
  private static long hashOf(String key) {
    return key.chars().asLongStream().reduce(1, (hash, letter) -> hash * 1_000_003 + letter);
  }
}
