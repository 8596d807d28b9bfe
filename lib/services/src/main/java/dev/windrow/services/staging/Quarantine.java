package dev.windrow.services.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.Table;
import dev.windrow.table.codec.NoteFiles;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Base files that plans leave out for a while because a rewrite found a fault in them, so that the
 * rest of the table is still served. Losing such a note costs one more failed plan.
 *
 * @param path of the note, which an operator may delete
 */
public record Quarantine(String path, Instant since, String reason, List<Input> files) {
  private static final String FOLDER = Staging.ROOT + "/set-aside";

  /** A note whose name starts with this does not expire. */
  private static final String LASTING = "lasting-";

  public static final Setting<Duration> PERIOD =
      Setting.duration(
          "windrow.set.aside.for",
          "1h",
          "How long the files of a group with a damaged file are left out of plans.");

  /** A file's size and modification time when its rewrite failed. */
  public record Input(String path, long bytes, long modifiedMillis) {
    private static Optional<Input> at(Storage storage, String path) {
      return storage
          .statFile(path)
          .map(file -> new Input(path, file.bytes(), file.modifiedMillis()));
    }
  }

  private record Note(String reason, List<Input> files) {}

  /** Quarantines files. Doing so twice for the same files leaves one note. */
  public static void create(Table table, List<String> paths, String reason) {
    create(table, "", paths, reason);
  }

  /** Quarantines files until one of them changes, for when planning them again could do harm. */
  public static void createLasting(Table table, List<String> paths, String reason) {
    create(table, LASTING, paths, reason);
  }

  private static void create(Table table, String prefix, List<String> paths, String reason) {
    Storage storage = table.storage();
    List<Input> files = paths.stream().flatMap(path -> Input.at(storage, path).stream()).toList();
    if (!files.isEmpty()) {
      sweep(table);
      UUID name = UUID.nameUUIDFromBytes(String.join("\n", paths).getBytes(UTF_8));
      NoteFiles.create(storage, FOLDER + "/" + prefix + name + ".json", new Note(reason, files));
    }
  }

  /** The notes in force: not expired, and with none of their files mended or deleted since. */
  public static List<Quarantine> on(Table table) {
    return table.storage().list(FOLDER).stream()
        .sorted(Comparator.comparing(StorageEntry::name))
        .flatMap(entry -> inForce(table, entry).stream())
        .toList();
  }

  /** Deletes the notes that are no longer in force. */
  public static void sweep(Table table) {
    for (StorageEntry entry : table.storage().list(FOLDER)) {
      if (isNote(entry) && inForce(table, entry).isEmpty()) {
        table.storage().delete(FOLDER + "/" + entry.name());
      }
    }
  }

  /** Tells the operator the cause and the remedy. */
  public String describe(Table table) {
    String end =
        path.startsWith(FOLDER + "/" + LASTING)
            ? "the damaged file is restored"
            : since.plus(table.settings().get(PERIOD)).truncatedTo(ChronoUnit.SECONDS).toString();
    return "set aside until %s, or until %s is deleted. %s".formatted(end, path, reason);
  }

  private static boolean isNote(StorageEntry entry) {
    return entry.name().endsWith(".json");
  }

  private static Optional<Quarantine> inForce(Table table, StorageEntry entry) {
    if (!isNote(entry)
        || (!entry.name().startsWith(LASTING)
            && table.platform().isStale(entry.modified(), table.settings().get(PERIOD)))) {
      return Optional.empty();
    }
    Storage storage = table.storage();
    String path = FOLDER + "/" + entry.name();
    return NoteFiles.read(storage, path, Note.class)
        .filter(
            note ->
                note.files().stream()
                    .allMatch(file -> Input.at(storage, file.path()).equals(Optional.of(file))))
        .map(note -> new Quarantine(path, entry.modified(), note.reason(), note.files()));
  }
}
