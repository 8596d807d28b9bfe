package dev.windrow.timeline.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.Numbers;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.LogFile;
import dev.windrow.timeline.replay.TraceStep.Verb;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Traces which instants wrote, planned, replaced and deleted a data file or a file group. */
public final class FileTrace {
  /**
   * A data file that a commit wrote.
   *
   * @param lastsUntil a base file in the same file group with a later instant supersedes this file
   */
  private record Version(FileGroupId group, String path, InstantTime lastsUntil) {}

  private record Replacement(FileGroupId group, LoggedFile write, Verb verb, String detail) {}

  private final String requested;
  private final String fileId;
  private final Set<LoggedFile> notUndone;
  private final Set<TraceStep> steps = new LinkedHashSet<>();
  private final Set<Version> versions = new LinkedHashSet<>();
  private final List<Replacement> replacements = new ArrayList<>();

  private FileTrace(String requested, Set<LoggedFile> notUndone) {
    this.requested = requested;
    this.fileId = idOf(RelativePaths.name(requested));
    this.notUndone = notUndone;
  }

  /**
   * Returns the steps, oldest first, or none if the event log does not mention the file.
   *
   * @param file a file name or a file id, with as much of its path as is needed to identify it
   */
  public static List<TraceStep> of(Replay replay, String file) {
    FileTrace trace =
        new FileTrace(
            file,
            Set.copyOf(
                replay.files(Optional.empty()).stream()
                    .filter(FileTrace::mayNameDataFiles)
                    .toList()));
    String idAsBytes = new String(trace.fileId.getBytes(UTF_8), ISO_8859_1);
    replay.read(
        replay.everyFile().stream().filter(FileTrace::mayNameDataFiles).toList(),
        (logged, content) -> {
          // Instant files are not compressed, so a search for the id avoids parsing most.
          if (new String(content, ISO_8859_1).contains(idAsBytes)) {
            trace.addSteps(logged, content);
          }
        });
    trace.versions.forEach(trace::addReplacementSteps);
    return trace.steps.stream()
        .sorted(
            Comparator.comparing(TraceStep::instant)
                .thenComparing(TraceStep::event)
                .thenComparing(TraceStep::path))
        .toList();
  }

  private static boolean mayNameDataFiles(LoggedFile file) {
    return file.bytes() > 0 && file.file().state() != State.INFLIGHT;
  }

  private static String idOf(String name) {
    return BaseFile.parse(name, 0)
        .map(BaseFile::fileId)
        .or(() -> LogFile.parse(name, 0).map(LogFile::fileId))
        .orElse(name);
  }

  private void addSteps(LoggedFile logged, byte[] content) {
    InstantFile file = logged.file();
    if (logged.isCompletedWrite()) {
      addWriteSteps(logged, CommitSummaryReader.of(logged, content));
    } else if (file.action() == Action.SAVEPOINT) {
      ServiceMetadata.savedFiles(content).forEach(path -> add(logged, Verb.SAVED, path, ""));
    } else if (file.state() == State.COMPLETED) {
      ServiceMetadata.deletedFiles(content).forEach(path -> add(logged, Verb.DELETED, path, ""));
    } else if (file.action().writesData()) {
      List<String> inputs = ServiceMetadata.plannedInputs(content);
      inputs.forEach(
          path ->
              add(
                  logged,
                  Verb.PLANNED,
                  path,
                  "in a plan for " + Numbers.count(inputs.size(), "file")));
    }
  }

  private void addWriteSteps(LoggedFile write, CommitMetadata commit) {
    for (WriteStat stat : commit.writeStats()) {
      if (stat.group().fileId().equals(fileId)) {
        add(
            write,
            Verb.WRITTEN,
            stat.path(),
            "%s, %s, %s"
                .formatted(
                    commit.operation(),
                    Numbers.count(stat.rows(), "row"),
                    Numbers.count(stat.bytes(), "byte")));
        Optional<LogFile> log = LogFile.parse(stat.fileName(), 0);
        if (notUndone.contains(write)) {
          versions.add(
              new Version(
                  stat.group(),
                  stat.path(),
                  log.map(file -> LiveSliceBuilder.sliceTimeOf(write, file))
                      .orElse(write.file().time())));
        }
        if (log.isEmpty()) {
          replacements.add(
              new Replacement(
                  stat.group(),
                  write,
                  Verb.SUPERSEDED,
                  commit.operation() + ", by " + stat.fileName()));
        }
      }
    }
    for (FileGroupId group : commit.replaced()) {
      if (group.fileId().equals(fileId)) {
        List<String> outputs =
            commit.writeStats().stream()
                .filter(stat -> stat.group().partition().equals(group.partition()))
                .map(WriteStat::fileName)
                .toList();
        replacements.add(
            new Replacement(
                group,
                write,
                Verb.REPLACED,
                commit.operation()
                    + switch (outputs.size()) {
                      case 0 -> "";
                      case 1 -> ", by " + outputs.get(0);
                      default -> ", by " + Numbers.count(outputs.size(), "file");
                    }));
      }
    }
  }

  private void addReplacementSteps(Version version) {
    List<Replacement> later =
        replacements.stream()
            .filter(replacement -> replacement.group().equals(version.group()))
            .filter(
                replacement ->
                    replacement.verb() == Verb.REPLACED
                        || replacement.write().file().time().isAfter(version.lastsUntil()))
            .sorted(Comparator.comparing(replacement -> replacement.write().since()))
            .toList();
    for (Replacement replacement : later) {
      add(replacement.write(), replacement.verb(), version.path(), replacement.detail());
      if (notUndone.contains(replacement.write())) {
        return;
      }
    }
  }

  private void add(LoggedFile by, Verb verb, String path, String detail) {
    String candidate =
        RelativePaths.name(requested).equals(fileId)
            ? RelativePaths.join(RelativePaths.parent(path), idOf(RelativePaths.name(path)))
            : path;
    if (("/" + candidate).endsWith("/" + requested) || requested.endsWith("/" + candidate)) {
      steps.add(
          new TraceStep(
              by.file().time(),
              by.file().action().word(),
              verb,
              path,
              detail,
              !notUndone.contains(by)));
    }
  }
}
