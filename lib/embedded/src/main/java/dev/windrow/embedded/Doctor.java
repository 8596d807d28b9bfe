package dev.windrow.embedded;

import dev.windrow.planner.HudiPlans;
import dev.windrow.planner.Planner;
import dev.windrow.planner.Proposal;
import dev.windrow.planner.Trigger;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.TableSettings;
import dev.windrow.table.WindrowException;
import dev.windrow.table.staging.SetAside;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.transaction.StalledWrites;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.FileSystemView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Says whether Windrow can serve a table, what state it is in, and what its writers need. */
public final class Doctor {
  private static final Duration SMALLEST_ZONE_OFFSET = Duration.ofMinutes(15);

  public enum Level {
    OK,
    WARNING,
    /** Windrow cannot serve the table until this is mended. */
    PROBLEM
  }

  public record Finding(Level level, String topic, String text) {}

  private final Table table;
  private final Timeline timeline;
  private final List<Finding> findings = new ArrayList<>();

  private Doctor(Table table) {
    this.table = table;
    this.timeline = table.readTimeline();
  }

  /** Changes nothing. On S3 it writes and deletes one object, to try the server. */
  public static List<Finding> examine(Table table) {
    Doctor doctor = new Doctor(table);
    doctor.describe();
    try {
      Preflight.require(table);
      WriterAdvice.judge(table).forEach(doctor.findings::add);
      doctor.lookAtPendingInstants();
      doctor.lookAtFiles();
      doctor.lookAtZone();
    } catch (WindrowException refusal) {
      doctor.add(Level.PROBLEM, "support", String.valueOf(refusal.getMessage()));
    }
    return doctor.findings;
  }

  /**
   * What every Hudi writer must set for Windrow to run while it writes. The table has to be one
   * that Windrow can serve.
   */
  public static Map<String, String> writerSettings(Table table) {
    return WriterAdvice.settings(table);
  }

  private void describe() {
    TableProperties properties = table.properties();
    add(
        Level.OK,
        "table",
        "%s, %s, table version %d"
            .formatted(
                properties.qualifiedName(),
                properties.isMergeOnRead() ? "merge-on-read" : "copy-on-write",
                table.version().number()));
    add(
        Level.OK,
        "metadata table",
        properties.hasMetadataTable()
            ? String.join(", ", properties.metadataPartitions())
            : "none");
  }

  private void lookAtPendingInstants() {
    for (TimelineInstant pending : timeline.pendingWrites()) {
      String name =
          "%s %s is %s".formatted(pending.action().word(), pending.time(), pending.state().label());
      if (timeline.pendingOwnPlans().contains(pending)) {
        add(
            Level.WARNING,
            "pending",
            name
                + ", and blocks updates to its files. windrow run or cluster finishes it, and"
                + " windrow cancel rolls it back.");
      } else if (timeline.pendingChanges().contains(pending)) {
        StalledWrites.describe(table, pending)
            .ifPresentOrElse(
                stalled ->
                    add(Level.PROBLEM, "pending", stalled + ". Hudi's next write rolls it back."),
                () -> add(Level.OK, "pending", name));
      } else if (new HudiPlans(table).next(timeline).filter(pending::equals).isPresent()) {
        add(
            Level.WARNING,
            "pending",
            name
                + ". Hudi scheduled it. windrow run or cluster carries it out, and windrow cancel"
                + " removes it.");
      } else {
        add(
            Level.WARNING,
            "pending",
            name
                + ". It is Hudi's plan, which Windrow does not run now, and whose files it leaves"
                + " alone.");
      }
    }
    timeline
        .pendingMaintenance()
        .ifPresent(
            pending ->
                add(
                    Level.WARNING,
                    "pending",
                    "%s %s holds back planning until it ends."
                        .formatted(pending.action().word(), pending.time())));
  }

  private void lookAtFiles() {
    List<FileSlice> slices = new FileSystemView(table, timeline).latestSlices();
    long withLogs = slices.stream().filter(FileSlice::hasLogFiles).count();
    if (withLogs > 0) {
      add(
          Level.WARNING,
          "files",
          "%d of %d slices have log files, and are skipped.".formatted(withLogs, slices.size()));
    }
    slices.stream()
        .flatMap(slice -> slice.doubt().stream())
        .forEach(doubt -> add(Level.WARNING, "files", doubt + ", so its file group is skipped."));
    for (SetAside note : SetAside.on(table)) {
      add(
          Level.WARNING,
          "files",
          Numbers.count(note.files().size(), "file") + " " + note.describe(table));
    }
    Proposal proposal = new Planner(table).propose(timeline);
    int inputs = proposal.groups().stream().mapToInt(group -> group.inputs().size()).sum();
    add(
        Level.OK,
        "files",
        "%d live, of which a plan made now would rewrite %d".formatted(slices.size(), inputs));
    Trigger trigger = Trigger.of(table, timeline);
    add(Level.OK, "trigger", (trigger.isDue() ? "due: " : "not due: ") + trigger.reason());
  }

  /** The table does not record its writers' zone, but an instant's file shows when it was made. */
  private void lookAtZone() {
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
                add(
                    Level.WARNING,
                    "time zone",
                    ("read in %s, instant %s is %d minutes from its file's time. Unless the table"
                            + " was copied, set %s to the writers' zone.")
                        .formatted(
                            table.timelineZone(),
                            last.time(),
                            gap.plusSeconds(30).toMinutes(),
                            TableSettings.WRITER_ZONE.key())));
  }

  private void add(Level level, String topic, String text) {
    findings.add(new Finding(level, topic, text));
  }
}
