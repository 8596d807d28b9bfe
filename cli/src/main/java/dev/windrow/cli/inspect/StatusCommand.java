package dev.windrow.cli.inspect;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.cli.command.LakePatterns;
import dev.windrow.services.health.HealthCheck;
import dev.windrow.services.health.HealthCheckPool;
import dev.windrow.services.health.TableHealth;
import dev.windrow.services.lake.LakeSettings;
import dev.windrow.services.lake.TableFinder;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description = "Report the health of every table found, the one most in need first.")
public final class StatusCommand extends BaseCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "ROOT|TABLE",
      description = "A table, or a folder with tables at any depth, as a path or a Hadoop URI.")
  List<String> places = new ArrayList<>();

  @Mixin LakePatterns patterns = new LakePatterns();

  @Option(names = "--json", order = 50, description = "Print the result as JSON.")
  boolean json;

  @Override
  protected Map<String, String> flagSettings() {
    return patterns.settings();
  }

  @Override
  protected boolean reportsSettingProblems() {
    return true;
  }

  @Override
  protected void checkUsage() {
    if (places.stream().anyMatch(String::isBlank)) {
      throw misuse("A root or table must not be empty.");
    }
  }

  @Override
  protected int run(Tables tables) {
    Set<String> found = new TreeSet<>();
    List<String> roots = new ArrayList<>();
    Map<String, String> unsearched = new TreeMap<>();
    for (String place : places) {
      Storage folder = TableFinder.open(tables, place);
      TableFinder.Found search = TableFinder.find(tables, place, places);
      found.addAll(search.tables());
      unsearched.putAll(search.unsearched());
      if (!search.tables().contains(folder.location())) {
        roots.add(folder.location());
      }
      if (search.tables().isEmpty()
          && search.unsearched().isEmpty()
          && folder.stat("").filter(StorageEntry::isFolder).isEmpty()) {
        unsearched.put(folder.location(), "There is no such folder.");
      }
    }
    Optional<String> failed = roots.stream().filter(unsearched::containsKey).findFirst();
    if (failed.isPresent() && found.isEmpty()) {
      throw new WindrowException(
          "Cannot search %s. %s".formatted(failed.get(), unsearched.get(failed.get())));
    }
    List<TableHealth> reports = check(asService(tables, roots, found), found);
    if (json) {
      printJson(StatusReport.of(reports, unsearched));
    } else {
      new StatusText(reports, unsearched, roots).print(out());
    }
    return failed.isPresent() ? FAILED : DONE;
  }

  /** Gives each table the settings and the mode that run gives it with --lake and --table. */
  private Tables asService(Tables tables, List<String> given, Set<String> found) {
    List<String> roots =
        Stream.concat(
                tables.settings().get(LakeSettings.ROOTS).stream().map(tables::canonical),
                given.stream())
            .toList();
    if (roots.stream().anyMatch(root -> root.contains(","))) {
      throw misuse("The path of a root must not have a comma. Name a folder above it.");
    }
    return tables
        .with(Map.of(LakeSettings.ROOTS.key(), String.join(",", roots)))
        .serving(
            found.stream()
                .filter(
                    table -> roots.stream().noneMatch(root -> TableFinder.contains(root, table)))
                .toList());
  }

  private static List<TableHealth> check(Tables tables, Set<String> found) {
    int cores = Runtime.getRuntime().availableProcessors();
    try (HealthCheckPool pool =
        new HealthCheckPool(tables, cores, location -> HealthCheck.of(tables, location))) {
      List<HealthCheckPool.Check> checks = found.stream().map(pool::submit).toList();
      return checks.stream()
          .map(check -> ParallelRequests.await(check.timely()))
          .sorted(TableHealth.WORST_FIRST)
          .toList();
    }
  }
}
