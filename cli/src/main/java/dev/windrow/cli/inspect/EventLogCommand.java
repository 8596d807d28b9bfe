package dev.windrow.cli.inspect;

import static java.util.Objects.requireNonNull;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.events.EventLog;
import dev.windrow.server.AuditLogAccess;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.InstantTimeParser;
import dev.windrow.timeline.replay.Replay;
import dev.windrow.timeline.signing.SignaturePolicy;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** A command that reads one table's events. */
abstract class EventLogCommand extends BaseCommand {
  static final class Source {
    @Option(names = "--kafka", paramLabel = "HOST:PORT", order = 2, description = "The broker.")
    @Nullable String broker;

    @Option(
        names = "--data-dir",
        paramLabel = "DIR",
        order = 3,
        description = "The folder of an embedded broker that is not running.")
    @Nullable Path dataDir;
  }

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      required = true,
      order = 1,
      description = "The table, as the timeline service was given it.")
  String location = "";

  @ArgGroup(multiplicity = "1")
  Source source = new Source();

  @Option(names = "--json", order = 50, description = "Print the result as JSON.")
  boolean json;

  /** What the table's events must show to be believed. */
  SignaturePolicy policy = SignaturePolicy.NONE;

  abstract int run(Tables tables, String table, EventLog log);

  @Override
  protected final int run(Tables tables) {
    String table = tables.canonical(location);
    policy = SignaturePolicy.of(tables.settings(), table);
    try (AuditLogAccess access =
        source.dataDir == null
            ? AuditLogAccess.onBroker(requireNonNull(source.broker), tables.settings())
            : AuditLogAccess.inFolder(source.dataDir, tables.settings())) {
      return run(tables, table, access.of(table));
    }
  }

  /** Parses a time from the command line, in the time zone that the events record. */
  static Optional<InstantTime> timeOf(@Nullable String given, Replay replay, Tables tables) {
    if (given == null) {
      return Optional.empty();
    }
    ZoneId zone = replay.zone().orElseGet(() -> tables.settings().get(TableSettings.WRITER_ZONE));
    return Optional.of(InstantTimeParser.parse(given, zone));
  }

  static void requireTime(@Nullable String given) {
    if (given != null) {
      InstantTimeParser.parse(given, ZoneOffset.UTC);
    }
  }
}
