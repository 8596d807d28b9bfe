package dev.windrow.services.staging;

import static java.util.stream.Collectors.toSet;

import dev.windrow.table.codec.NoteFiles;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.FileRollback;
import dev.windrow.table.transaction.Markers;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One plan's folder, from which any committer can rebuild the plan's progress.
 *
 * <pre>
 * .hoodie/.windrow/T/attempts/GROUP/ATTEMPT/   heartbeat, N.staged, manifest.json or failure.json
 * .hoodie/.windrow/T/winners.json
 * .hoodie/.windrow/T/outcome-N.json
 * .hoodie/.windrow/T/adoption.json             if Hudi scheduled the plan
 * .hoodie/.windrow/T/handover.json             if Hudi took it over
 * .hoodie/.windrow/T/earlier-writes.json       the writes that may not have seen the plan
 * .hoodie/.windrow/T/rollbacks.json            a compaction's rollbacks before this round
 * .hoodie/.windrow/T/rest-N.json               why a compaction backs off, keeping what is done
 * .hoodie/.windrow/T/retry-N.json              why a compaction began round N
 * .hoodie/.windrow/T/round-N/                  its attempts, and all notes that a round has
 * </pre>
 *
 * @param round 0, unless the plan is a compaction that has been rolled back and is tried again
 */
public record Staging(Storage storage, InstantTime plan, int round) {
  public static final String ROOT = NoteFiles.FOLDER;

  private static final Pattern OUTCOME_NAME = Pattern.compile("outcome-(\\d{1,9})\\.json");

  private static final Pattern RETRY_NAME = Pattern.compile("retry-(\\d{1,9})\\.json");

  private static final Pattern REST_NAME = Pattern.compile("rest-(\\d{1,9})\\.json");

  /** A release that reads only format 1 would replace the inputs of dropped groups too. */
  private static final int PARTIAL_FORMAT = 2;

  private record RetryNote(String reason, int failures) {}

  private record Rollbacks(List<InstantTime> rollbacks) {}

  private record Writes(List<InstantTime> writes) {}

  private record Handover(String to) {}

  /** A plan's first round, which is the only one unless it is a compaction. */
  public Staging(Storage storage, InstantTime plan) {
    this(storage, plan, 0);
  }

  /** The plans that have a folder. */
  public static List<Staging> all(Storage storage) {
    return storage.list(ROOT).stream()
        .filter(entry -> entry.isFolder() && InstantTime.isValid(entry.name()))
        .map(entry -> new Staging(storage, new InstantTime(entry.name())))
        .sorted(Comparator.comparing(Staging::plan))
        .toList();
  }

  /** The latest round of the same plan. */
  public Staging current() {
    return new Staging(storage, plan, highest(planFolder(), RETRY_NAME).orElse(0));
  }

  /** Why this round last began to rest, or else why it began, unless it is the first. */
  public Optional<PlanRetry> retry() {
    return highest(folder(), REST_NAME)
        .map(this::restPath)
        .or(() -> round == 0 ? Optional.empty() : Optional.of(retryPath(round)))
        .flatMap(this::readRetry);
  }

  private Optional<PlanRetry> readRetry(String path) {
    return storage
        .statFile(path)
        .flatMap(
            file ->
                NoteFiles.read(storage, path, RetryNote.class)
                    .map(note -> new PlanRetry(note.reason(), note.failures(), file.modified())));
  }

  /** Backs off within this round, whose finished attempts stay. */
  public void rest(String reason, int failures) {
    int number = highest(folder(), REST_NAME).orElse(0) + 1;
    NoteFiles.create(storage, restPath(number), new RetryNote(reason, failures));
  }

  /** Begins the next round, once this one's rollback is complete. */
  public void beginNextRound(PlanOutcome rollback) {
    int failures =
        rollback.decision() == PlanOutcome.Decision.FAIL
            ? retry().map(PlanRetry::failures).orElse(0) + 1
            : 0;
    NoteFiles.create(storage, retryPath(round + 1), new RetryNote(rollback.reason(), failures));
  }

  /** Notes the rollbacks so far, before this round publishes a file. Any later one is Hudi's. */
  public void noteRollbacks(List<InstantTime> rollbacks) {
    NoteFiles.create(storage, folder() + "/rollbacks.json", new Rollbacks(rollbacks));
  }

  public Optional<List<InstantTime>> notedRollbacks() {
    return NoteFiles.read(storage, folder() + "/rollbacks.json", Rollbacks.class)
        .map(Rollbacks::rollbacks);
  }

  /** Notes the writes that may have begun before the plan appeared. The first note is kept. */
  public void noteEarlierWrites(List<InstantTime> writes) {
    NoteFiles.create(storage, planFolder() + "/earlier-writes.json", new Writes(writes));
  }

  public Optional<List<InstantTime>> earlierWrites() {
    return NoteFiles.read(storage, planFolder() + "/earlier-writes.json", Writes.class)
        .map(Writes::writes);
  }

  public Attempt attempt(int group, String id) {
    return new Attempt(storage, groupFolder(group) + "/" + id, id);
  }

  /** The attempts at a group, by id. */
  public List<Attempt> attempts(int group) {
    return storage.list(groupFolder(group)).stream()
        .filter(StorageEntry::isFolder)
        .map(StorageEntry::name)
        .sorted()
        .map(id -> attempt(group, id))
        .toList();
  }

  /** The groups that have had an attempt. It takes one listing, however large the plan is. */
  public Set<Integer> begunGroups() {
    return storage.list(folder() + "/attempts").stream()
        .map(StorageEntry::name)
        .filter(name -> name.matches("\\d{1,9}"))
        .map(Integer::valueOf)
        .collect(toSet());
  }

  /** Proposes the result of the rewrite. The first proposal wins, so read {@link #winners}. */
  public void proposeWinners(Winners winners) {
    NoteFiles.create(storage, winnersPath(), PARTIAL_FORMAT, winners);
  }

  public Optional<Winners> winners() {
    return NoteFiles.read(storage, winnersPath(), Winners.class);
  }

  /** When the winners were recorded, if they are. */
  public Optional<Instant> winnersSince() {
    return storage.statFile(winnersPath()).map(StorageEntry::modified);
  }

  /** The latest outcome, if any committer has begun to end the plan. */
  public Optional<PlanOutcome> outcome() {
    return highest(folder(), OUTCOME_NAME)
        .flatMap(number -> NoteFiles.read(storage, outcomePath(number), PlanOutcome.class));
  }

  /**
   * Tries to create the next outcome, unless a rollback is decided. Returns it on success. Groups
   * that an earlier outcome dropped stay dropped, since their files may be gone.
   */
  public Optional<PlanOutcome> decide(
      PlanOutcome.Decision decision, String reason, List<DroppedGroup> dropping) {
    Optional<PlanOutcome> standing = outcome();
    if (standing.filter(PlanOutcome::rollsBack).isPresent()) {
      return Optional.empty();
    }
    Map<Integer, DroppedGroup> dropped = new TreeMap<>();
    dropping.forEach(group -> dropped.put(group.group(), group));
    standing.ifPresent(last -> last.dropped().forEach(group -> dropped.put(group.group(), group)));
    int number = standing.map(PlanOutcome::number).orElse(0) + 1;
    PlanOutcome next = new PlanOutcome(number, decision, reason, List.copyOf(dropped.values()));
    return NoteFiles.create(storage, outcomePath(number), PARTIAL_FORMAT, next)
        ? Optional.of(next)
        : Optional.empty();
  }

  /** The winners' paths in every round, since a paused committer may yet move earlier ones. */
  public Stream<String> winnersFiles() {
    return IntStream.rangeClosed(0, round)
        .mapToObj(number -> new Staging(storage, plan, number))
        .flatMap(each -> each.winners().stream())
        .flatMap(result -> result.winners().stream())
        .flatMap(manifest -> manifest.files().stream())
        .map(WriteStat::path);
  }

  /**
   * The winners' files that a rollback may delete. A log that is named after its slice stays, since
   * a rollback cancels its blocks and tells the metadata table of it.
   */
  public Stream<String> deletableFiles() {
    return winnersFiles().filter(path -> Markers.isNamedAfter(plan, path));
  }

  /** Deletes those of the {@link #deletableFiles} that the plan's commit does not list. */
  public void undoMoves(Set<String> listed) {
    new FileRollback(storage, plan)
        .undoUnmarked(deletableFiles().filter(path -> !listed.contains(path)).toList());
  }

  /** Records that a Hudi writer runs the plan, so that no committer ever completes it. */
  public void handOver() {
    NoteFiles.create(storage, handoverPath(), new Handover("Hudi"));
  }

  public boolean isHandedOver() {
    return storage.hasFile(handoverPath());
  }

  /** Deletes the staged files, after which no committer can move one into the table. */
  public void deleteAttempts() {
    storage.deleteTree(folder() + "/attempts");
  }

  /** Deletes the folder of a plan that is no longer pending. */
  public void deleteAll() {
    storage.deleteTree(planFolder());
  }

  private Optional<Integer> highest(String folder, Pattern numbered) {
    return storage.list(folder).stream()
        .map(entry -> numbered.matcher(entry.name()))
        .filter(Matcher::matches)
        .map(name -> Integer.parseInt(name.group(1)))
        .max(Comparator.naturalOrder());
  }

  private String retryPath(int number) {
    return planFolder() + "/retry-" + number + ".json";
  }

  private String restPath(int number) {
    return folder() + "/rest-" + number + ".json";
  }

  private String winnersPath() {
    return folder() + "/winners.json";
  }

  private String handoverPath() {
    return folder() + "/handover.json";
  }

  private String groupFolder(int group) {
    return folder() + "/attempts/" + group;
  }

  private String outcomePath(int number) {
    return folder() + "/outcome-" + number + ".json";
  }

  private String folder() {
    return round == 0 ? planFolder() : planFolder() + "/round-" + round;
  }

  private String planFolder() {
    return ROOT + "/" + plan;
  }
}
