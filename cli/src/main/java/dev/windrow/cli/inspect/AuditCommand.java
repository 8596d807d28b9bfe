package dev.windrow.cli.inspect;

import dev.windrow.cli.output.Logging;
import dev.windrow.events.EventLog;
import dev.windrow.table.Numbers;
import dev.windrow.table.Tables;
import dev.windrow.timeline.TimelineSettings;
import dev.windrow.timeline.audit.Audit;
import dev.windrow.timeline.replay.ChainSummary;
import dev.windrow.timeline.replay.Replay;
import dev.windrow.timeline.signing.SigningKeys;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "audit",
    description =
        "Check a table's event chain, and compare it with the table. Status 1 on a difference.")
public final class AuditCommand extends EventLogCommand {
  record Row(String kind, String subject, String detail) {}

  record Result(
      String table, boolean clean, ChainSummary chain, long comparedFiles, List<Row> findings) {}

  @Option(
      names = "--since",
      paramLabel = "TIME",
      order = 10,
      description = "Leave out findings before this instant, date or time.")
  @Nullable String since;

  @Option(
      names = "--head",
      paramLabel = "HASH",
      order = 11,
      description = "The head that an earlier audit printed, which the chain must still have.")
  @Nullable String head;

  @Override
  protected void checkUsage() {
    requireTime(since);
    if (head != null && !head.matches("[0-9a-f]{64}")) {
      throw misuse("--head takes the 64 hex digits that an earlier audit printed.");
    }
  }

  @Override
  int run(Tables tables, String table, EventLog log) {
    Audit audit = audit(tables, table, log);
    if (source.broker != null && audit.mayBeLag()) {
      tables
          .platform()
          .sleep(
              TimelineSettings.timeToPublish(
                  tables.settings().forLocation(table), tables.storageAt().apply(table)));
      audit = audit(tables, table, log).confirmedBy(audit);
    }
    List<Row> rows =
        audit.findings().stream()
            .map(finding -> new Row(finding.kind().label(), finding.subject(), finding.detail()))
            .toList();
    if (json) {
      printJson(new Result(table, rows.isEmpty(), audit.chain(), audit.comparedFiles(), rows));
    } else {
      print(audit);
    }
    return rows.isEmpty() ? DONE : FAILED;
  }

  private Audit audit(Tables tables, String table, EventLog log) {
    Replay replay = Replay.of(log, policy);
    Audit audit = Audit.of(replay, tables, table, Optional.ofNullable(head));
    return timeOf(since, replay, tables).map(audit::since).orElse(audit);
  }

  private void print(Audit audit) {
    audit.findings().forEach(finding -> out().println(Logging.safe(finding.toString())));
    ChainSummary chain = audit.chain();
    String events = Numbers.count(chain.events(), "event");
    String files = Numbers.count(audit.comparedFiles(), "instant file");
    String verdict =
        audit.findings().isEmpty()
            ? "the log is whole and matches the table"
            : Numbers.count(audit.findings().size(), "finding");
    say("Checked %s and %s: %s.".formatted(events, files, verdict));
    note("Events with a valid signature", chain.verified());
    note(
        "Signed events that were not checked, since %s is not set"
            .formatted(SigningKeys.FILES.key()),
        chain.signed() - chain.verified());
    note("Repeated events, which change nothing", chain.duplicates());
    note("Events of format 1, which no hash protects", chain.unchained());
    note(
        "Events on a second branch, as when two timeline services watch the table",
        chain.branched());
    if (chain.head().isChained()) {
      out().printf("The head is event %d, %s.%n", chain.head().sequence(), chain.head().hash());
    }
  }

  private void note(String what, long count) {
    if (count > 0) {
      out().printf("%s: %s.%n", what, Numbers.grouped(count));
    }
  }
}
