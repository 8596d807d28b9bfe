package dev.windrow.services.health;

import static java.util.stream.Collectors.toSet;

import dev.windrow.client.read.CommittedFiles;
import dev.windrow.client.read.FileMismatch;
import dev.windrow.services.plan.DamagedInputsException;
import dev.windrow.services.staging.Quarantine;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the live files that are missing, damaged, or left out of plans. */
record FileCheck(Table table, Timeline timeline, List<FileSlice> slices) {
  private static final int FOOTERS_WHERE_FREE = 2000;

  /** A report names this many files of each kind, and counts the rest. */
  private static final int MOST_NAMED = 5;

  private static final String WITHOUT_COPY =
      " Without a copy, load its partition again with windrow write --op overwrite, or give it up"
          + " with windrow drop-partition.";

  private static final String RESTORE =
      "Restore it from a copy, or from an earlier version in the object store." + WITHOUT_COPY;

  List<HealthFinding> findings() {
    Map<String, HealthFinding> byPath = new LinkedHashMap<>();
    List<FileMismatch> mismatches =
        new CommittedFiles(table, timeline).compare(partition -> true, slices);
    List<FileMismatch> missing = mismatches.stream().filter(FileMismatch::isMissing).toList();
    mismatches.stream()
        .filter(file -> !file.isMissing())
        .forEach(
            file ->
                byPath.put(
                    file.path(), damaged(HealthFinding.sentence(file.describe(table)), RESTORE)));
    badFooters().forEach((path, reason) -> byPath.putIfAbsent(path, damaged(reason, RESTORE)));
    List<Quarantine> inForce = Quarantine.on(table);
    List<Quarantine> damage = Quarantine.ofLiveDamage(table, this::isLive);
    for (Quarantine note : damage) {
      byPath.put(note.files().get(0).path(), setAside(note, inForce));
    }
    Set<String> damageNotes = damage.stream().map(Quarantine::path).collect(toSet());
    Stream<HealthFinding> resting =
        inForce.stream()
            .filter(note -> !damageNotes.contains(note.path()))
            .filter(
                note -> note.files().stream().map(Quarantine.Input::path).allMatch(this::isLive))
            .map(
                note ->
                    skipped(
                        describe(note),
                        "Mend the cause, and delete that note to have them planned at once."));
    Stream<HealthFinding> doubted =
        slices.stream()
            .flatMap(slice -> slice.doubt().stream())
            .filter(doubt -> missing.stream().noneMatch(file -> doubt.contains(file.path())))
            .map(
                doubt ->
                    skipped(
                        HealthFinding.sentence(doubt + ", so its file group is skipped"),
                        "Remove the stray file, or restore the missing one."));
    return Stream.of(
            firstOf(
                missing,
                file ->
                    HealthFinding.problem(
                        FindingKind.MISSING_FILE,
                        HealthFinding.sentence(file.describe(table)),
                        RESTORE),
                "missing"),
            firstOf(List.copyOf(byPath.values()), finding -> finding, "damaged"),
            firstOf(Stream.concat(resting, doubted).toList(), finding -> finding, "skipped"))
        .flatMap(List::stream)
        .toList();
  }

  private Map<String, String> badFooters() {
    int most =
        table
            .settings()
            .get(HealthSettings.FOOTERS)
            .orElse(table.storage().supports(Capability.COSTLY_REQUESTS) ? 0 : FOOTERS_WHERE_FREE);
    List<ClusteringGroup.Input> newest =
        slices.stream()
            .filter(slice -> slice.baseFile().isPresent())
            .sorted(Comparator.comparing(FileSlice::baseInstant).reversed())
            .limit(most)
            .map(slice -> slice.withoutLogs().asInput())
            .toList();
    Iterator<Optional<String>> damage =
        ParallelRequests.to(table.storage())
            .map(newest, file -> DamagedInputsException.damageOf(file, table, timeline))
            .iterator();
    Map<String, String> reasons = new TreeMap<>();
    newest.forEach(file -> damage.next().ifPresent(reason -> reasons.put(file.basePath(), reason)));
    return reasons;
  }

  private HealthFinding setAside(Quarantine damage, List<Quarantine> inForce) {
    String files =
        String.join(
            ", ", damage.files().stream().map(Quarantine.Input::path).limit(MOST_NAMED).toList());
    String text =
        inForce.stream()
            .filter(note -> note.path().equals(damage.path()))
            .findFirst()
            .map(this::describe)
            .orElseGet(
                () ->
                    "Files that were set aside as damaged at %s are still live. %s"
                        .formatted(
                            damage.since().truncatedTo(ChronoUnit.SECONDS), damage.reason()));
    return damaged(
        text,
        "Restore %s from a copy, and delete %s."
                .formatted(
                    damage.files().size() == 1
                        ? files
                        : "whichever is damaged (%s)".formatted(files),
                    damage.path())
            + WITHOUT_COPY);
  }

  private String describe(Quarantine note) {
    return Numbers.count(note.files().size(), "file") + " " + note.describe(table);
  }

  private boolean isLive(String path) {
    String partition = RelativePaths.parent(path);
    return slices.stream()
        .filter(
            slice ->
                slice.group().partition().equals(partition)
                    && path.contains(slice.group().fileId()))
        .anyMatch(slice -> slice.asInput().paths().contains(path));
  }

  private static HealthFinding damaged(String text, String remedy) {
    return HealthFinding.problem(FindingKind.DAMAGED_FILE, text, remedy);
  }

  private static HealthFinding skipped(String text, String remedy) {
    return HealthFinding.warning(FindingKind.SKIPPED_FILE, text, remedy);
  }

  /** The findings on the first few cases, and one that counts the others. */
  private static <T> List<HealthFinding> firstOf(
      List<T> cases, Function<T, HealthFinding> finding, String state) {
    List<HealthFinding> named =
        new ArrayList<>(cases.stream().limit(MOST_NAMED).map(finding).toList());
    if (cases.size() > MOST_NAMED) {
      named.add(
          new HealthFinding(
              named.get(0).level(),
              named.get(0).kind(),
              "In all, %s are %s.".formatted(Numbers.count(cases.size(), "file"), state),
              "The next are named once these are mended."));
    }
    return named;
  }
}
