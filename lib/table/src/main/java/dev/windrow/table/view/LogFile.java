package dev.windrow.table.view;

import dev.windrow.table.timeline.InstantTime;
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

  private static final Pattern NAME =
      Pattern.compile("\\.([^_]+)_(\\d+)\\.log\\.(\\d{1,9})(?:_[^.]+)?");

  /** Nothing for any other name, that of a change-capture file too. */
  public static Optional<LogFile> parse(String name, long bytes) {
    Matcher parts = NAME.matcher(name);
    return parts.matches()
        ? Optional.of(
            new LogFile(
                name,
                parts.group(1),
                new InstantTime(parts.group(2)),
                Integer.parseInt(parts.group(3)),
                bytes))
        : Optional.empty();
  }
}
