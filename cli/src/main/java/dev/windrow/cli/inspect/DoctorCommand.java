package dev.windrow.cli.inspect;

import dev.windrow.cli.command.ReportCommand;
import dev.windrow.cli.output.TextTable;
import dev.windrow.embedded.InlineServices;
import dev.windrow.services.health.Doctor;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "doctor",
    description = "Say whether Windrow can serve a table, and what its writers must set.")
public final class DoctorCommand extends ReportCommand {
  record Result(
      String table,
      boolean canServe,
      String health,
      List<Doctor.Finding> findings,
      Map<String, String> writerSettings,
      Map<String, String> refusals) {}

  @Override
  protected int run(Table table) {
    Doctor.Report report = Doctor.report(table, new InlineServices());
    Map<String, String> refusals = new LinkedHashMap<>();
    report.refusals().forEach((operation, reason) -> refusals.put(operation.label(), reason));
    Result result =
        new Result(
            table.location(),
            report.canServe(),
            report.health().label(),
            report.findings(),
            report.refusesEveryService() ? Map.of() : Doctor.writerSettings(table),
            refusals);
    report(result, this::print);
    return result.canServe() ? DONE : FAILED;
  }

  private void print(Result result) {
    String verb = result.canServe() ? "can" : "cannot";
    String extent = result.canServe() && !result.refusals().isEmpty() ? " in part" : "";
    say(
        "Windrow %s serve %s%s. Its health: %s."
            .formatted(verb, result.table(), extent, result.health()));
    if (!result.refusals().isEmpty()) {
      List<String> served =
          Stream.of(TableOperation.values())
              .map(TableOperation::label)
              .filter(label -> !result.refusals().containsKey(label))
              .toList();
      String refused = String.join(", ", result.refusals().keySet());
      String possible = served.isEmpty() ? "nothing" : String.join(", ", served);
      say("It refuses: %s. It can do: %s.".formatted(refused, possible));
    }
    TextTable text = new TextTable("", "", "");
    for (Doctor.Finding finding : result.findings()) {
      text.add(
          finding.level().label(),
          finding.topic(),
          (finding.text() + " " + finding.remedy()).strip());
    }
    text.print(out());
    if (!result.writerSettings().isEmpty()) {
      out().println();
      say("With Hudi's defaults, run Windrow only while no writer runs. To run it beside");
      say("writers, give every one of them these settings:");
      out().println();
      result.writerSettings().forEach((key, value) -> say("  " + key + "=" + value));
    }
  }
}
