package dev.windrow.services.staging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.Table;
import dev.windrow.table.codec.NoteFiles;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.view.FileSystemView;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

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

  /** A note whose name starts with this is about a failure in which no damage was found. */
  private static final String UNDAMAGED = "undamaged-";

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

  private record Note(String reason, List<Input> files) {
    /** The files that the reason names, or all if it names none. */
    List<Input> suspects() {
      List<Input> named =
          files.stream().filter(file -> reason.contains(RelativePaths.name(file.path()))).toList();
      return named.isEmpty() ? files : named;
    }
  }

  /**
   * Quarantines files among which one is damaged. Doing so twice for the same files leaves one
   * note.
   */
  public static void create(Table table, List<String> paths, String reason) {
    create(table, "", paths, reason);
  }

  /** Quarantines files until one of them changes, for when planning them again could do harm. */
  public static void createLasting(Table table, List<String> paths, String reason) {
    create(table, LASTING, paths, reason);
  }

  /** Quarantines files whose rewrite failed for another cause than damage. */
  public static void createUndamaged(Table table, List<String> paths, String reason) {
    create(table, UNDAMAGED, paths, reason);
  }

  private static void create(Table table, String prefix, List<String> paths, String reason) {
    Storage storage = table.storage();
    List<Input> files = paths.stream().flatMap(path -> Input.at(storage, path).stream()).toList();
    if (!files.isEmpty()) {
      sweep(table);
      UUID name = UUID.nameUUIDFromBytes(String.join("\n", paths).getBytes(UTF_8));
      String file = prefix + name + ".json";
      // An expired note on damage outlives the sweep, and gives way to a new one here.
      storage.list(FOLDER).stream()
          .filter(earlier -> earlier.name().equals(file) && inForce(table, earlier).isEmpty())
          .forEach(earlier -> storage.delete(FOLDER + "/" + file));
      NoteFiles.create(storage, FOLDER + "/" + file, new Note(reason, files));
    }
  }

  /** The notes in force: not expired, and with none of their files mended or deleted since. */
  public static List<Quarantine> on(Table table) {
    return table.storage().list(FOLDER).stream()
        .sorted(Comparator.comparing(StorageEntry::name))
        .flatMap(entry -> inForce(table, entry).stream())
        .toList();
  }

  /**
   * The notes on damage whose files are still live and unchanged, expired ones too. Each has only
   * the files that are suspected.
   */
  public static List<Quarantine> ofLiveDamage(Table table, Predicate<String> isLive) {
    return table.storage().list(FOLDER).stream()
        .sorted(Comparator.comparing(StorageEntry::name))
        .flatMap(entry -> ofLiveDamage(table, entry, isLive).stream())
        .toList();
  }

  /** Deletes the notes that are no longer in force, and tell of no live damage. */
  public static void sweep(Table table) {
    for (StorageEntry entry : table.storage().list(FOLDER)) {
      if (isNote(entry)
          && inForce(table, entry).isEmpty()
          && ofLiveDamage(table, entry, path -> isLive(table, path)).isEmpty()) {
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

  private static Optional<Quarantine> ofLiveDamage(
      Table table, StorageEntry entry, Predicate<String> isLive) {
    if (!isNote(entry) || entry.name().startsWith(UNDAMAGED)) {
      return Optional.empty();
    }
    String path = FOLDER + "/" + entry.name();
    return NoteFiles.read(table.storage(), path, Note.class)
        .filter(note -> areUnchanged(table.storage(), note.suspects()))
        .filter(note -> note.suspects().stream().map(Input::path).allMatch(isLive))
        .map(note -> new Quarantine(path, entry.modified(), note.reason(), note.suspects()));
  }

  private static boolean isLive(Table table, String path) {
    return new FileSystemView(table, table.readTimeline())
        .latestSlices(RelativePaths.parent(path)).stream()
            .anyMatch(slice -> slice.asInput().paths().contains(path));
  }

  private static boolean areUnchanged(Storage storage, List<Input> files) {
    return files.stream()
        .allMatch(file -> Input.at(storage, file.path()).equals(Optional.of(file)));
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
        .filter(note -> areUnchanged(storage, note.files()))
        .map(note -> new Quarantine(path, entry.modified(), note.reason(), note.files()));
  }
}
