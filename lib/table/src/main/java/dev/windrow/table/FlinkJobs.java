package dev.windrow.table;

import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.SettingParsers;
import dev.windrow.table.storage.ListedFiles;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.timeline.Timeline;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Detects tables that Flink writes. A job's state, which no table service can change, holds the
 * file id of each key that it upserts and the write that it has yet to commit.
 */
public final class FlinkJobs {
  /** What an operator can allow although Flink writes the table. */
  enum Allowance {
    CLUSTER,
    COMPACT,
    ROLLBACK
  }

  static final Setting<List<Allowance>> ALLOWED =
      Setting.list(
              "windrow.flink.allow",
              "",
              "What to do although Flink has written the table: cluster, once no job has an index"
                  + " of it in its state; compact, once no change query reads from compactions;"
                  + " rollback, once no job will resume from a checkpoint.")
          .map(
              names ->
                  names.stream()
                      .map(name -> SettingParsers.choice(Allowance.class, name))
                      .toList());

  private static final String FOLDER = ".hoodie/.aux";
  static final String OPTIONS_PATH = FOLDER + "/table_option.properties";

  private static final Pattern FILE_NAME =
      Pattern.compile("view_storage_conf.*\\.properties|ckp_meta.*|table_option\\.properties");

  /** Flink's index gives a new file group a bare UUID. Every other writer adds a suffix. */
  private static final Pattern FILE_ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** By table, a time before which its archive has no upsert, so that it is not read again. */
  private static final Map<String, InstantTime> ONLY_APPENDS_BEFORE = new ConcurrentHashMap<>();

  private FlinkJobs() {}

  /** Whether a silent write may be that of a Flink job, which commits it when it is restored. */
  public static boolean mayResume(Table table) {
    return !table.settings().get(ALLOWED).contains(Allowance.ROLLBACK)
        && file(new ListedFiles(table.storage())).isPresent();
  }

  /** Describes the signs that a Flink job upserts, to complete the words "it has". */
  static Optional<String> upserts(FeatureEvidence evidence) {
    if (evidence.table().settings().get(ALLOWED).contains(Allowance.CLUSTER)) {
      return Optional.empty();
    }
    return upsertOption(evidence)
        .or(
            () ->
                trace(evidence)
                    .flatMap(trace -> upsert(evidence).map(upsert -> trace + " and " + upsert)))
        .map(
            signs ->
                "upserts by Flink (%s), whose index would send later rows to the replaced files, where no reader sees them"
                    .formatted(signs));
  }

  /**
   * By default Flink's change queries read change files of compactions, which Windrow does not
   * write.
   */
  static Optional<String> changesFromCompactions(FeatureEvidence evidence) {
    Table table = evidence.table();
    boolean isAtRisk =
        table.properties().capturesChanges()
            && table.properties().isMergeOnRead()
            && table.version().hasReadersOfCompactedChanges()
            && !table.settings().get(ALLOWED).contains(Allowance.COMPACT);
    return isAtRisk
        ? trace(evidence)
            .map(
                signs ->
                    "change data capture with Flink (%s), whose change queries expect change files from each compaction"
                        .formatted(signs))
        : Optional.empty();
  }

  private static Optional<String> upsertOption(FeatureEvidence evidence) {
    WriterOptions options = evidence.options();
    Map<String, String> catalog = evidence.flinkOptions();
    boolean upsertsByDefault =
        !catalog.containsKey("write.operation")
            && (catalog.containsKey("pk.columns")
                || catalog.containsKey("hoodie.datasource.write.recordkey.field"));
    return options
        .find(Set.of("upsert", "UPSERT")::contains, "write.operation")
        .or(() -> options.find(Boolean::parseBoolean, "index.bootstrap.enabled"))
        .or(
            () ->
                Optional.of("a primary key and no write.operation in " + OPTIONS_PATH)
                    .filter(sign -> upsertsByDefault));
  }

  private static Optional<String> trace(FeatureEvidence evidence) {
    return file(evidence.files())
        .or(
            () ->
                evidence
                    .options()
                    .find("FLINK_STATE"::equalsIgnoreCase, "index.type", "hoodie.index.type"))
        .or(
            () ->
                evidence.groups().stream()
                    .filter(group -> FILE_ID.matcher(group.fileId()).matches())
                    .findFirst()
                    .map(group -> "file ids without a suffix"));
  }

  private static Optional<String> file(ListedFiles files) {
    return files.list(FOLDER).stream()
        .map(StorageEntry::name)
        .filter(FILE_NAME.asMatchPredicate())
        .sorted()
        .findFirst()
        .map(name -> FOLDER + "/" + name);
  }

  /** No commit says which engine made it, so any upsert may be Flink's. */
  private static Optional<String> upsert(FeatureEvidence evidence) {
    Timeline timeline = evidence.timeline();
    return timeline.completedChanges().stream()
        .filter(write -> usesIndex(timeline.metadata(write)))
        .findFirst()
        .map(write -> "the upsert " + write.time())
        .or(
            () ->
                archivedUpsert(evidence.table(), timeline)
                    .map("the archived upsert %s"::formatted));
  }

  private static Optional<InstantTime> archivedUpsert(Table table, Timeline timeline) {
    TreeSet<InstantTime> found = new TreeSet<>();
    table
        .archive()
        .forEachFile(
            time -> found.isEmpty() || time.isBefore(found.first()),
            Optional.ofNullable(ONLY_APPENDS_BEFORE.get(table.location())),
            (file, bytes) -> {
              try {
                if (file.state() == State.COMPLETED
                    && file.action().writesData()
                    && usesIndex(CommitCodec.decode(file, bytes))) {
                  found.add(file.time());
                }
              } catch (MalformedException unreadable) {
                found.add(file.time());
              }
            });
    Optional<InstantTime> upsert = found.stream().findFirst();
    upsert
        .or(() -> timeline.instants().stream().findFirst().map(instant -> instant.time()))
        .ifPresent(time -> ONLY_APPENDS_BEFORE.put(table.location(), time));
    return upsert;
  }

  /** A commit that wrote files and does not say how is taken for an upsert. */
  private static boolean usesIndex(CommitMetadata commit) {
    return switch (commit.operation()) {
      case "UPSERT", "UPSERT_PREPPED", "DELETE" -> true;
      case "", "UNKNOWN" -> !commit.writeStats().isEmpty();
      default -> false;
    };
  }
}
