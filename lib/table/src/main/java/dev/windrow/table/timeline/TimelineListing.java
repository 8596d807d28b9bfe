package dev.windrow.table.timeline;

import static java.util.stream.Collectors.groupingBy;

import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.Storage;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists a timeline's folder without the gaps that a concurrent archiver can cause. */
final class TimelineListing {
  private static final int MOST_REMEMBERED = 10_000;

  /** The outline of each timeline's last listing, where a look at its oldest write is costly. */
  private static final Map<String, Outline> CHECKED = new ConcurrentHashMap<>();

  /** Sums up the completed instants. A gap changes their number, unless there is a newer one. */
  private record Outline(Optional<InstantFile> first, Optional<InstantFile> last, int count) {
    static Outline of(List<TimelineInstant> instants) {
      List<InstantFile> completed =
          instants.stream()
              .filter(TimelineInstant::isCompleted)
              .map(TimelineInstant::file)
              .toList();
      return new Outline(
          completed.stream().findFirst(),
          completed.stream().reduce((one, next) -> next),
          completed.size());
    }
  }

  private TimelineListing() {}

  /**
   * A listing is not atomic. Beside an archiver it can show an old commit and miss a later one,
   * whose data files would then count as uncommitted. Archivers delete oldest first, so that shows
   * in the oldest instant being gone afterwards.
   */
  static List<TimelineInstant> of(Storage storage, String folder) {
    List<TimelineInstant> instants = list(storage, folder);
    boolean isCostly = storage.supports(Capability.COSTLY_REQUESTS);
    String location = storage.locationOf(folder);
    if (isCostly
        && Outline.of(instants).equals(CHECKED.get(location))
        && earlyPending(instants).findAny().isEmpty()) {
      return instants;
    }
    while (oldestOfEachKind(instants)
        .anyMatch(file -> !storage.hasFile(folder + "/" + file.name()))) {
      List<TimelineInstant> again = list(storage, folder);
      if (again.equals(instants)) {
        break;
      }
      instants = again;
    }
    if (isCostly) {
      if (CHECKED.size() > MOST_REMEMBERED) {
        CHECKED.clear();
      }
      CHECKED.put(location, Outline.of(instants));
    }
    return instants;
  }

  private static Stream<InstantFile> oldestOfEachKind(List<TimelineInstant> instants) {
    return Stream.concat(
            instants.stream().filter(instant -> instant.action().writesData()).limit(1),
            earlyPending(instants))
        .map(TimelineInstant::file);
  }

  /** A clean or rollback whose completed file was missed looks pending. */
  private static Stream<TimelineInstant> earlyPending(List<TimelineInstant> instants) {
    return instants.stream()
        .takeWhile(instant -> !instant.action().writesData())
        .filter(instant -> !instant.isCompleted());
  }

  private static List<TimelineInstant> list(Storage storage, String folder) {
    record Identity(InstantTime time, Action action) {}
    Map<Identity, List<TimelineEntry>> byInstant =
        storage.list(folder).stream()
            .filter(entry -> !entry.isFolder())
            .flatMap(
                entry ->
                    InstantFile.parse(entry.name()).stream()
                        .map(file -> new TimelineEntry(file, entry.bytes(), entry.modified())))
            .sorted(Comparator.comparing(TimelineEntry::file, InstantFile.ORDER))
            .collect(
                groupingBy(
                    entry -> new Identity(entry.file().time(), entry.file().action().completesAs()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return byInstant.values().stream().map(TimelineInstant::new).toList();
  }
}
