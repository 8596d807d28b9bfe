package dev.windrow.cli;

import dev.windrow.embedded.Doctor;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
    name = "doctor",
    description = "Say whether Windrow can serve a table, and what its writers must set.")
final class DoctorCommand extends ReportCommand {
  record Result(
      String table,
      boolean canServe,
      List<Doctor.Finding> findings,
      Map<String, String> writerSettings) {}

  @Override
  int run(Tables tables) {
    Table table = tables.open(location);
    List<Doctor.Finding> findings = Doctor.examine(table);
    boolean canServe =
        findings.stream().noneMatch(finding -> finding.level() == Doctor.Level.PROBLEM);
    Result result =
        new Result(
            table.location(),
            canServe,
            findings,
            canServe ? Doctor.writerSettings(table) : Map.of());
    if (json) {
      printJson(result);
    } else {
      print(result);
    }
    return canServe ? DONE : FAILED;
  }

  private void print(Result result) {
    out()
        .println(
            Text.printable(
                "Windrow %s serve %s."
                    .formatted(result.canServe() ? "can" : "cannot", result.table())));
    TextTable text = new TextTable("", "", "");
    for (Doctor.Finding finding : result.findings()) {
      text.add(finding.level().name().toLowerCase(Locale.ROOT), finding.topic(), finding.text());
    }
    text.print(out());
    if (result.canServe()) {
      out().println();
      out()
          .println("With Hudi's defaults, run Windrow only while no writer runs. To run it beside");
      out().println("writers, give every one of them these settings:");
      out().println();
      result
          .writerSettings()
          .forEach((key, value) -> out().println(Text.printable("  " + key + "=" + value)));
    }
  }
}
