package dev.windrow.services.health;

import dev.windrow.services.InlineSettings;
import dev.windrow.services.TableService;
import dev.windrow.services.archival.ArchivalReport;
import dev.windrow.services.archival.Archiver;
import dev.windrow.services.cleaning.CleanPlanner;
import dev.windrow.services.cleaning.CleanProposal;
import dev.windrow.services.cleaning.Cleaner;
import dev.windrow.services.health.Doctor.Finding;
import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.TableOperation;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.timeline.TimelineInstant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reports whether the writers or Windrow clean and archive, and what each would do now. */
final class HousekeepingAdvice {
  private static final Map<TableService, Setting<Boolean>> WRITERS_SWITCHES =
      new EnumMap<>(
          Map.of(
              TableService.CLEAN,
              InlineSettings.CLEANING,
              TableService.ARCHIVE,
              InlineSettings.ARCHIVAL));

  private HousekeepingAdvice() {}

  /** The settings that stop the writers from doing what the services do. */
  static Map<String, String> writerSettings(Settings settings) {
    Map<String, String> off = new LinkedHashMap<>();
    WRITERS_SWITCHES.forEach(
        (service, writers) -> {
          if (service.isOn(settings)) {
            off.put(writers.key(), "false");
          }
        });
    return off;
  }

  static List<Finding> judge(Table table, Timeline timeline, Set<TableOperation> refused) {
    List<Finding> findings = new ArrayList<>();
    WRITERS_SWITCHES.forEach(
        (service, writers) ->
            judgeSwitch(table.settings(), service, writers).ifPresent(findings::add));
    for (TimelineInstant clean : Cleaner.pendingOn(timeline)) {
      String text =
          "clean %s is %s. windrow clean or Hudi's next clean finishes it."
              .formatted(clean.time(), clean.state().label());
      findings.add(new Finding(HealthLevel.WARNING, "pending", text));
    }
    if (TableService.CLEAN.isOn(table.settings()) && !refused.contains(TableOperation.CLEAN)) {
      CleanProposal proposal = new CleanPlanner(table).propose(timeline);
      String files = Numbers.count(proposal.files().size(), "file");
      String text = "A clean now would delete %s. %s".formatted(files, proposal.reason());
      findings.add(new Finding(HealthLevel.OK, "cleaning", text));
    }
    if (TableService.ARCHIVE.isOn(table.settings()) && !refused.contains(TableOperation.ARCHIVE)) {
      ArchivalReport archival = new Archiver(table).dryRun();
      HealthLevel level = archival.hold().isPresent() ? HealthLevel.WARNING : HealthLevel.OK;
      findings.add(new Finding(level, "archival", archival.forecast()));
    }
    return findings;
  }

  private static Optional<Finding> judgeSwitch(
      Settings settings, TableService service, Setting<Boolean> writers) {
    if (settings.given(writers.key()).isEmpty()
        || settings.get(writers) != service.isOn(settings)) {
      return Optional.empty();
    }
    String verb = service.name().toLowerCase(Locale.ROOT);
    String text =
        service.isOn(settings)
            ? "With %s=true, the writer and Windrow both %s, and the one that keeps less wins."
                .formatted(writers.key(), verb)
            : "With %s=false, add %s to %s or run windrow %s, or the table grows without end."
                .formatted(writers.key(), verb, TableService.SETTING.key(), verb);
    return Optional.of(new Finding(HealthLevel.WARNING, "writers", text));
  }
}
