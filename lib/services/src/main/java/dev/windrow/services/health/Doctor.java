package dev.windrow.services.health;

import dev.windrow.client.write.TableServices;
import dev.windrow.services.TableService;
import dev.windrow.services.clustering.Clustering;
import dev.windrow.services.compaction.Compaction;
import dev.windrow.services.plan.PlanKind;
import dev.windrow.services.plan.Proposal;
import dev.windrow.services.plan.TriggerDecision;
import dev.windrow.table.BucketIndex;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.TableProperties;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gives a table's health, and adds a trial of each operation and what the table's writers need. */
public final class Doctor {
  private static final Duration SMALLEST_ZONE_OFFSET = Duration.ofMinutes(15);

  /** One line of the report: a finding of {@link HealthCheck}, a piece of advice, or a fact. */
  public record Finding(HealthLevel level, String topic, String text, String remedy) {
    /** A line whose text holds whatever remedy there is. */
    Finding(HealthLevel level, String topic, String text) {
      this(level, topic, text, "");
    }
  }

  /**
   * All that the doctor says of a table.
   *
   * @param canServe whether every service that the table's settings name would work. A damaged file
   *     that plans leave out is a problem, but stops no service.
   * @param refusals the message with which each refused operation would fail now
   */
  public record Report(
      HealthLevel health,
      boolean canServe,
      List<Finding> findings,
      Map<TableOperation, String> refusals) {
    public boolean refusesEveryService() {
      return areEveryService(refusals.keySet());
    }
  }

  private final Table table;
  private final Timeline timeline;
  private final List<Finding> findings = new ArrayList<>();
  private final Map<TableOperation, String> refusals = new EnumMap<>(TableOperation.class);
  private final Set<String> problems = new HashSet<>();
  private final Map<TableOperation, Proposal> proposals = new EnumMap<>(TableOperation.class);

  private Doctor(Table table) {
    this.table = table;
    this.timeline = table.readTimeline();
  }

  /** Examines a table. Changes nothing, but on S3 writes and deletes one object as a probe. */
  public static List<Finding> examine(Table table, TableServices inline) {
    return report(table, inline).findings();
  }

  /** Like {@link #examine}, and also gives the refusal of each operation. */
  public static Report report(Table table, TableServices inline) {
    Doctor doctor = new Doctor(table);
    doctor.describe();
    doctor.tryEachOperation(inline);
    TableHealth health = healthOf(table);
    doctor.explainRefusals(health);
    if (!areEveryService(doctor.refusals.keySet())) {
      try {
        WriterAdvice.judge(table, doctor.timeline).forEach(doctor.findings::add);
        doctor.findings.addAll(PendingAdvice.judge(table, doctor.timeline));
        doctor.examineFiles();
        doctor.examineZone();
        doctor.findings.addAll(
            HousekeepingAdvice.judge(table, doctor.timeline, doctor.refusals.keySet()));
      } catch (WindrowException failure) {
        String reason = String.valueOf(failure.getMessage());
        if (doctor.findings.stream().noneMatch(finding -> finding.text().equals(reason))) {
          doctor.problems.add(reason);
          doctor.add(HealthLevel.PROBLEM, "support", reason);
        }
      }
    }
    boolean canServe =
        doctor.problems.isEmpty()
            && health.findings().stream()
                .noneMatch(
                    finding ->
                        finding.level() == HealthLevel.PROBLEM
                            && finding.kind() != FindingKind.DAMAGED_FILE);
    return new Report(
        canServe ? health.level() : HealthLevel.PROBLEM,
        canServe,
        doctor.findings,
        doctor.refusals);
  }

  private static TableHealth healthOf(Table table) {
    try {
      return HealthCheck.of(table);
    } catch (WindrowException failure) {
      return TableHealth.unread(
          table.location(),
          table.platform().now(),
          HealthCheck.unreadable(table.location(), failure));
    }
  }

  /** What every Hudi writer of a supported table must set for Windrow to run beside it. */
  public static Map<String, String> writerSettings(Table table) {
    Map<String, String> settings = new LinkedHashMap<>(WriterAdvice.settings(table));
    settings.putAll(HousekeepingAdvice.writerSettings(table.settings()));
    return settings;
  }

  private void describe() {
    TableProperties properties = table.properties();
    String type = properties.isMergeOnRead() ? "merge-on-read" : "copy-on-write";
    int version = table.version().number();
    ok("table", "%s, %s, table version %d".formatted(properties.qualifiedName(), type, version));
    ok(
        "metadata table",
        properties.hasMetadataTable()
            ? String.join(", ", properties.metadataPartitions())
            : "none");
  }

  private void tryEachOperation(TableServices inline) {
    List<TableOperation> services = Preflight.servicesOf(table, timeline);
    for (TableOperation operation : TableOperation.values()) {
      try {
        Preflight.dryRun(table, timeline, operation, inline)
            .ifPresent(proposal -> proposals.put(operation, proposal));
      } catch (WindrowException refusal) {
        String reason = String.valueOf(refusal.getMessage());
        refusals.put(operation, reason);
        if (refusal instanceof SettingException || services.contains(operation)) {
          problems.add(reason);
        }
      }
    }
  }

  /**
   * Adds the findings on health, and one for each other reason for a refusal. A bad setting or a
   * refused enabled service is a problem.
   */
  private void explainRefusals(TableHealth health) {
    for (HealthFinding finding : health.findings()) {
      findings.add(
          new Finding(finding.level(), finding.kind().topic(), finding.text(), finding.remedy()));
    }
    if (areEveryService(refusals.keySet())) {
      problems.addAll(refusals.values());
    }
    boolean lacksFiles =
        health.findings().stream().anyMatch(finding -> finding.kind() == FindingKind.MISSING_FILE);
    refusals.values().stream()
        .distinct()
        .filter(
            reason ->
                health.findings().stream().noneMatch(finding -> finding.text().equals(reason)))
        .filter(
            reason ->
                !lacksFiles
                    || !reason.equals(refusals.get(TableOperation.READ))
                    || problems.contains(reason))
        .sorted(Comparator.comparing(reason -> !problems.contains(reason)))
        .forEach(reason -> add(levelOf(reason), "support", reason));
  }

  /** A table without a key is made for inserts alone, so a refusal of upserts only is no fault. */
  private HealthLevel levelOf(String reason) {
    if (problems.contains(reason)) {
      return HealthLevel.PROBLEM;
    }
    boolean isByDesign =
        table.properties().keyFields().isEmpty()
            && reason.equals(refusals.get(TableOperation.UPSERT))
            && !refusals.containsKey(TableOperation.INSERT);
    return isByDesign ? HealthLevel.OK : HealthLevel.WARNING;
  }

  private static boolean areEveryService(Set<TableOperation> operations) {
    return Stream.of(TableService.values())
        .map(TableService::operation)
        .allMatch(operations::contains);
  }

  private void examineLogs(List<FileSlice> slices, Proposal proposal) {
    ok(
        "logs",
        "%d of %d slices have log files, %s in all, and a plan made now would compact %d"
            .formatted(
                slices.stream().filter(FileSlice::hasLogFiles).count(),
                slices.size(),
                Numbers.count(slices.stream().mapToLong(FileSlice::logBytes).sum(), "byte"),
                proposal.groups().size()));
    examineTrigger("compaction", new Compaction());
  }

  private void examineFiles() {
    List<FileSlice> slices = new FileSystemView(table, timeline).latestSlices();
    Optional.ofNullable(proposals.get(TableOperation.COMPACT))
        .ifPresent(proposal -> examineLogs(slices, proposal));
    BucketIndex.of(table, timeline)
        .ifPresent(
            index -> findings.addAll(new BucketAdvice(table, timeline, index).judge(slices)));
    Optional.ofNullable(proposals.get(TableOperation.CLUSTER))
        .ifPresent(proposal -> examineClustering(slices, proposal));
  }

  private void examineClustering(List<FileSlice> slices, Proposal proposal) {
    int inputs = proposal.groups().stream().mapToInt(group -> group.inputs().size()).sum();
    ok(
        "files",
        "%d live, of which a plan made now would rewrite %d".formatted(slices.size(), inputs));
    examineTrigger("trigger", Clustering.kindFor(table));
  }

  private void examineTrigger(String topic, PlanKind kind) {
    TriggerDecision trigger = kind.newTrigger().evaluate(table, timeline);
    ok(topic, (trigger.isDue() ? "due: " : "not due: ") + trigger.reason());
  }

  /** The table does not record its writers' zone, but an instant's file shows when it was made. */
  private void examineZone() {
    if (timeline.instants().isEmpty()) {
      return;
    }
    TimelineInstant last = timeline.instants().get(timeline.instants().size() - 1);
    last.time()
        .toDateTime()
        .map(
            named ->
                Duration.between(named.atZone(table.timelineZone()).toInstant(), last.startedAt())
                    .abs())
        .filter(
            gap -> gap.compareTo(SMALLEST_ZONE_OFFSET.minusMinutes(1)) > 0 && gap.toHours() <= 26)
        .ifPresent(
            gap ->
                warn(
                    "time zone",
                    ("read in %s, instant %s is %d minutes from its file's time. Unless the table"
                            + " was copied, set %s to the writers' zone.")
                        .formatted(
                            table.timelineZone(),
                            last.time(),
                            gap.plusSeconds(30).toMinutes(),
                            TableSettings.WRITER_ZONE.key())));
  }

  private void add(HealthLevel level, String topic, String text) {
    findings.add(new Finding(level, topic, text));
  }

  private void ok(String topic, String text) {
    add(HealthLevel.OK, topic, text);
  }

  private void warn(String topic, String text) {
    add(HealthLevel.WARNING, topic, text);
  }
}
