package dev.windrow.table.view;

import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A log file named {@code .FILEID_INSTANT.log.VERSION_TOKEN}.
 *
 * @param instant the slice's base instant in table version 6, the writing deltacommit from 8 on
 */
public record LogFile(String name, String fileId, InstantTime instant, int version, long bytes) {
  /** The order in which a slice's logs are applied. */
  public static final Comparator<LogFile> ORDER =
      Comparator.comparing(LogFile::instant)
          .thenComparingInt(LogFile::version)
          .thenComparing(LogFile::name);

  private static final String CHANGES = ".cdc";

  private static final Pattern NAME =
      Pattern.compile("\\.([^_]+)_(\\d+)\\.log\\.(\\d{1,9})(?:_[^.]+)?");

  /** Parses a log file's name. Any other name, a change-capture file's too, gives nothing. */
  public static Optional<LogFile> parse(String name, long bytes) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int version = Integer.parseInt(parts.group(3));
    return Optional.of(
        new LogFile(name, parts.group(1), new InstantTime(parts.group(2)), version, bytes));
  }

  /**
   * Parses the name of a change file, which is that of a log with the write's instant and {@code
   * .cdc}.
   */
  public static Optional<LogFile> parseChangeFile(String name, long bytes) {
    return Optional.of(name)
        .filter(text -> text.endsWith(CHANGES))
        .flatMap(text -> parse(text.substring(0, text.length() - CHANGES.length()), bytes))
        .map(log -> new LogFile(name, log.fileId, log.instant, log.version, bytes));
  }

  /** Parses the name of a log or of a change file. */
  public static Optional<LogFile> parseEither(String name) {
    return parse(name, 0).or(() -> parseChangeFile(name, 0));
  }

  public static String nameOf(String fileId, InstantTime instant, int version, String token) {
    return "." + fileId + "_" + instant + ".log." + version + "_" + token;
  }

  /**
   * The name of a write's new log in a slice. Version 6 names it after the slice or its pending
   * compaction, so that only the token tells writes apart.
   */
  public static String nextName(
      TableVersion version, Timeline timeline, FileSlice slice, InstantTime write, String token) {
    if (version.namesLogsByOwnInstant()) {
      return nameOf(slice.group().fileId(), write, 1, token);
    }
    InstantTime named =
        timeline.pendingWrites().stream()
            .filter(
                pending ->
                    pending.action() == Action.COMPACTION
                        && timeline.compactedGroups(pending).contains(slice.group()))
            .map(TimelineInstant::time)
            .filter(slice.baseInstant()::isBefore)
            .findFirst()
            .orElse(slice.baseInstant());
    int last =
        slice.logFiles().stream()
            .filter(log -> log.instant.equals(named))
            .mapToInt(LogFile::version)
            .max()
            .orElse(0);
    return nameOf(slice.group().fileId(), named, last + 1, token);
  }
}
