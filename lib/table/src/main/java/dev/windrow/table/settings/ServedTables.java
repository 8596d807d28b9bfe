package dev.windrow.table.settings;

import static java.util.stream.Collectors.toSet;

import dev.windrow.table.storage.RelativePaths;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The tables that a process serves, which show what table a setting is for. Thread-safe. */
final class ServedTables {
  private final boolean isService;
  private final Set<String> startedWith;
  private final Set<String> foldersAtStart;
  private final Consumer<SettingProblem> warnings;
  private final Set<SettingProblem> warned;
  private final SourceUpdates updates;
  private final Set<String> names = ConcurrentHashMap.newKeySet();
  private final Set<TableIdentity> noted = ConcurrentHashMap.newKeySet();
  private final Set<String> withLockProvider = ConcurrentHashMap.newKeySet();

  /** The tables by their names in small letters, in the order in which they were first opened. */
  private final Map<String, CopyOnWriteArrayList<TableIdentity>> opened = new ConcurrentHashMap<>();

  private ServedTables(
      boolean isService,
      List<String> locations,
      Consumer<SettingProblem> warnings,
      Set<SettingProblem> warned,
      SourceUpdates updates) {
    this.isService = isService;
    this.startedWith = locations.stream().map(TableIdentity::normal).collect(toSet());
    this.foldersAtStart = startedWith.stream().map(RelativePaths::name).collect(toSet());
    this.warnings = warnings;
    this.warned = warned;
    this.updates = updates;
  }

  /** For a command or a client, whose settings were given for the table that it opens. */
  static ServedTables oneAtATime(Consumer<SettingProblem> warnings) {
    return new ServedTables(
        false, List.of(), warnings, ConcurrentHashMap.newKeySet(), new SourceUpdates());
  }

  ServedTables inService(List<String> locations) {
    return isService ? this : new ServedTables(true, locations, warnings, warned, updates);
  }

  boolean isService() {
    return isService;
  }

  boolean hasStartedWith(String location) {
    return !startedWith.isEmpty() && startedWith.contains(TableIdentity.normal(location));
  }

  SourceUpdates updates() {
    return updates;
  }

  void note(TableIdentity table) {
    if (isService && !noted.contains(table)) {
      for (String name : table.names()) {
        opened
            .computeIfAbsent(folded(name), first -> new CopyOnWriteArrayList<>())
            .addIfAbsent(table);
        names.add(name);
      }
      noted.add(table);
    }
  }

  void noteLockProvider(TableIdentity table) {
    if (isService) {
      withLockProvider.add(table.location());
    }
  }

  boolean hasHadLockProvider(String location) {
    return withLockProvider.contains(TableIdentity.normal(location));
  }

  /** A table that has been dropped or moved is nobody's namesake any more. */
  void forget(Set<String> locations) {
    Set<String> gone = locations.stream().map(TableIdentity::normal).collect(toSet());
    noted.removeIf(table -> gone.contains(table.location()));
    opened.values().forEach(tables -> tables.removeIf(table -> gone.contains(table.location())));
  }

  /** Whether a setting that names no table can have been meant only for this one. */
  boolean isOnly(TableIdentity table) {
    return !isService || startedWith.equals(Set.of(table.location()));
  }

  /** Whether another table has this name. A table that is not open yet goes by its folder's. */
  boolean hasOtherNamed(String name, TableIdentity table) {
    return names.contains(name)
        || (foldersAtStart.contains(name)
            && startedWith.stream()
                .anyMatch(other -> !other.equals(table.location()) && other.endsWith("/" + name)));
  }

  /** Also looks for such a table in storage, and remembers one that it finds. */
  boolean hasOtherNamed(String name, TableIdentity table, Predicate<String> isInStorage) {
    if (!hasOtherNamed(name, table) && isInStorage.test(name)) {
      names.add(name);
    }
    return hasOtherNamed(name, table);
  }

  /** An earlier table that could be mistaken for this one. A later one never stops its service. */
  Optional<TableIdentity> namesake(TableIdentity table, Predicate<TableIdentity> isTakenForIt) {
    for (String name : table.names()) {
      boolean isEarlier = !startedWith.contains(table.location());
      for (TableIdentity other : opened.getOrDefault(folded(name), new CopyOnWriteArrayList<>())) {
        isEarlier &= !other.equals(table);
        if ((isEarlier || startedWith.contains(other.location()))
            && !other.location().equals(table.location())
            && isTakenForIt.test(other)) {
          return Optional.of(other);
        }
      }
    }
    return Optional.empty();
  }

  void warnOnce(SettingProblem problem) {
    if (warned.add(problem)) {
      warnings.accept(problem);
    }
  }

  private static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
