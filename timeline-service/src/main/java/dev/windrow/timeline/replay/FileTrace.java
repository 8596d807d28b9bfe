package dev.windrow.timeline.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.Numbers;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.storage.RelativePaths;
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

/** The life of a data file, or of all files of a file group. */
public final class FileTrace {
  /**
   * A file that a write made.
   *
   * @param lastsUntil a base file of its group that is later than this ends it
   */
  private record Version(FileGroupId group, String path, InstantTime lastsUntil) {}

  private record Ending(FileGroupId group, LoggedFile write, Verb verb, String detail) {}

  private final String given;
  private final String fileId;
  private final Set<LoggedFile> standing;
  private final Set<TraceStep> steps = new LinkedHashSet<>();
  private final Set<Version> versions = new LinkedHashSet<>();
  private final List<Ending> endings = new ArrayList<>();

  private FileTrace(String given, Set<LoggedFile> standing) {
    this.given = given;
    this.fileId = idOf(RelativePaths.name(given));
    this.standing = standing;
  }

  /**
   * The steps, oldest first. None if the log does not know the file.
   *
   * @param file a file's name or a file id, with as much of its path as is needed
   */
  public static List<TraceStep> of(Replay replay, String file) {
    FileTrace trace =
        new FileTrace(
            file,
            Set.copyOf(
                replay.files(Optional.empty()).stream().filter(FileTrace::mayTell).toList()));
    String idAsBytes = new String(trace.fileId.getBytes(UTF_8), ISO_8859_1);
    replay.read(
        replay.everyFile().stream().filter(FileTrace::mayTell).toList(),
        (logged, content) -> {
          // Instant files are not compressed, so most need no parsing.
          if (new String(content, ISO_8859_1).contains(idAsBytes)) {
            trace.take(logged, content);
          }
        });
    trace.versions.forEach(trace::end);
    return trace.steps.stream()
        .sorted(
            Comparator.comparing(TraceStep::instant)
                .thenComparing(TraceStep::event)
                .thenComparing(TraceStep::path))
        .toList();
  }

  private static boolean mayTell(LoggedFile file) {
    return file.bytes() > 0 && file.file().state() != State.INFLIGHT;
  }

  private static String idOf(String name) {
    return BaseFile.parse(name, 0)
        .map(BaseFile::fileId)
        .or(() -> LogFile.parse(name, 0).map(LogFile::fileId))
        .orElse(name);
  }

  private void take(LoggedFile logged, byte[] content) {
    InstantFile file = logged.file();
    if (logged.isCompletedWrite()) {
      takeWrite(logged, CommitOutline.of(logged, content));
    } else if (file.state() == State.COMPLETED) {
      ServiceFiles.deletedFiles(content).forEach(path -> add(logged, Verb.DELETED, path, ""));
    } else if (file.action().writesData()) {
      List<String> inputs = ServiceFiles.plannedInputs(content);
      inputs.forEach(
          path ->
              add(
                  logged,
                  Verb.PLANNED,
                  path,
                  "in a plan for " + Numbers.count(inputs.size(), "file")));
    }
  }

  private void takeWrite(LoggedFile write, CommitMetadata commit) {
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
        if (standing.contains(write)) {
          versions.add(
              new Version(
                  stat.group(),
                  stat.path(),
                  log.map(file -> LiveFiles.joinTime(write, file)).orElse(write.file().time())));
        }
        if (log.isEmpty()) {
          endings.add(
              new Ending(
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
        endings.add(
            new Ending(
                group,
                write,
                Verb.REPLACED,
                commit.operation()
                    + ", by "
                    + (outputs.size() == 1
                        ? outputs.get(0)
                        : Numbers.count(outputs.size(), "file"))));
      }
    }
  }

  private void end(Version version) {
    List<Ending> later =
        endings.stream()
            .filter(ending -> ending.group().equals(version.group()))
            .filter(
                ending ->
                    ending.verb() == Verb.REPLACED
                        || ending.write().file().time().isAfter(version.lastsUntil()))
            .sorted(Comparator.comparing(ending -> ending.write().since()))
            .toList();
    for (Ending ending : later) {
      add(ending.write(), ending.verb(), version.path(), ending.detail());
      if (standing.contains(ending.write())) {
        return;
      }
    }
  }

  private void add(LoggedFile by, Verb verb, String path, String detail) {
    String asked =
        RelativePaths.name(given).equals(fileId)
            ? RelativePaths.join(RelativePaths.parent(path), idOf(RelativePaths.name(path)))
            : path;
    if (("/" + asked).endsWith("/" + given) || given.endsWith("/" + asked)) {
      steps.add(
          new TraceStep(
              by.file().time(),
              by.file().action().word(),
              verb,
              path,
              detail,
              !standing.contains(by)));
    }
  }
}
