package dev.windrow.table.settings;

import static dev.windrow.table.settings.TableIdentity.BASE_PATH;
import static dev.windrow.table.settings.TableIdentity.DYNAMODB_KEY;
import static dev.windrow.table.settings.TableIdentity.LOCK_PATH;
import static dev.windrow.table.settings.TableIdentity.METASTORE_TABLE;
import static dev.windrow.table.settings.TableIdentity.ZOOKEEPER_KEY;
import static dev.windrow.table.settings.TableIdentity.textOf;

import dev.windrow.table.settings.SettingProblem.Stops;
import dev.windrow.table.settings.TableIdentity.Owner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses the sources that apply to one table, and finds what is doubtful about the result. */
final class SettingResolver {
  private static final String NAME_THE_TABLE =
      "Say whose it is with %s, beside it in a file or under windrow.table.NAME."
          .formatted(BASE_PATH);

  /** Keys that are unsafe to leave at their defaults for one table if another table sets them. */
  private record Safeguard(Predicate<String> keys, Stops stops) {}

  private static final List<Safeguard> SAFEGUARDS =
      List.of(
          new Safeguard(SettingFamily.LOCK::has, Stops.CHANGING),
          new Safeguard("windrow.services"::equals, Stops.CHANGING),
          new Safeguard("windrow.timeline.zone"::equals, Stops.CHANGING),
          new Safeguard(SettingFamily.RETENTION::has, Stops.DELETING),
          new Safeguard(key -> key.startsWith("hoodie.partition.ttl."), Stops.DELETING),
          new Safeguard(SettingFamily.ARCHIVAL::has, Stops.DELETING));

  /** A source that applies. {@code reaches} accepts other tables to which it applies as well. */
  private record Applied(SettingSource source, Owner owner, Predicate<TableIdentity> reaches) {}

  private final TableIdentity table;
  private final ServedTables served;
  private final boolean hasOwnFile;
  private final List<Applied> applied = new ArrayList<>();
  private final Set<String> ownKeys = new TreeSet<>();
  private final List<SettingSource> withheld = new ArrayList<>();

  /** The NAMEs in {@code windrow.table.NAME.} keys that could not be matched with any table. */
  private final Set<String> unplaced = new TreeSet<>();

  SettingResolver(SourceIndex sources, TableIdentity table, ServedTables served) {
    this.table = table;
    this.served = served;
    this.hasOwnFile =
        sources.general().stream().anyMatch(file -> file.isFile() && ownerOf(file).isThisTable());
    sources.general().forEach(this::addGeneral);
    sources.matching(table).forEach(this::addMatching);
    sources.named(table).forEach(this::addOwn);
  }

  /** The sources that apply, each overriding those before it. */
  List<SettingSource> sources() {
    return applied.stream().map(Applied::source).toList();
  }

  /** Drops another table's keys. A file may name the new table, unless it has its own file. */
  SettingSource forNewTable(SettingSource source) {
    Owner owner = hasOwnFile ? ownerOf(source) : table.ownerByPlace(source.texts());
    return source.isFile() && owner == Owner.ANOTHER_TABLE
        ? source.only(key -> SettingSource.tableIn(key).isPresent() || isBorrowed(key))
        : source;
  }

  /** A table with no file of its own borrows another's Hadoop settings to reach its storage. */
  private boolean isBorrowed(String key) {
    return !hasOwnFile && key.startsWith("windrow.hadoop.");
  }

  private Owner ownerOf(SettingSource source) {
    Owner owner = table.ownerOf(source.texts());
    String key = TableIdentity.lockNameIn(source.texts());
    return owner == Owner.UNKNOWN && served.hasOtherNamed(key, table) ? Owner.ANOTHER_TABLE : owner;
  }

  private void addGeneral(SettingSource source) {
    Owner owner = ownerOf(source);
    if (source.isFile() && owner == Owner.ANOTHER_TABLE) {
      withheld.add(source);
      applied.add(new Applied(source.only(this::isBorrowed), Owner.UNKNOWN, other -> false));
    } else {
      applied.add(
          new Applied(
              source,
              owner,
              other -> owner == Owner.THIS_NAME && other.ownerOf(source.texts()) == owner));
    }
  }

  /** A pattern may match many tables, so a lock key or path under it counts as naming no table. */
  private void addMatching(SourceIndex.Section section) {
    for (SettingSource source : section.sources()) {
      ownKeys.addAll(source.texts().keySet());
      applied.add(new Applied(source, Owner.UNKNOWN, other -> false));
    }
  }

  private void addOwn(SourceIndex.Section section) {
    String name = section.name();
    String basePath = section.basePath();
    Owner place = table.ownerOfBasePath(basePath);
    if (place != Owner.THIS_LOCATION && !table.names().contains(name)) {
      if (basePath.isEmpty()) {
        unplaced.add(name);
      }
      return;
    }
    List<SettingSource> own = section.sources();
    if (place == Owner.ANOTHER_TABLE) {
      withheld.addAll(own);
      return;
    }
    Map<String, String> texts = new HashMap<>();
    own.forEach(source -> texts.putAll(source.texts()));
    ownKeys.addAll(texts.keySet());
    Owner said = table.ownerOf(texts);
    Owner owner = said == Owner.UNKNOWN ? Owner.THIS_NAME : said;
    Predicate<TableIdentity> reaches =
        other -> place != Owner.THIS_LOCATION && other.names().contains(name);
    own.forEach(source -> applied.add(new Applied(source, owner, reaches)));
  }

  /** The problems of the settings that {@link #sources} give, the gravest first. */
  List<SettingProblem> problems(Settings result, Predicate<String> hasNeighbour) {
    return Stream.of(
            lockOfAnother(result).stream(),
            withheld.stream().filter(any -> !hasOwnFile).flatMap(this::leftAtDefault),
            applied.stream().flatMap(own -> retentionOfNamesake(own).stream()),
            applied.stream().map(Applied::source).flatMap(SettingResolver::misspeltKeys),
            ownKeys.stream().filter(ProcessKeys::isNotPerTable).map(this::withoutEffect),
            unplaced.stream().flatMap(name -> misspeltName(name, hasNeighbour).stream()))
        .flatMap(problems -> problems)
        .sorted(Comparator.comparing(SettingProblem::stops).reversed())
        .toList();
  }

  /** The key whose value decides which table's lock this provider takes. */
  private static String placeOf(String provider) {
    if (provider.contains("Implicit")) {
      return BASE_PATH;
    } else if (provider.contains("Zookeeper")) {
      return ZOOKEEPER_KEY;
    } else if (provider.contains("DynamoDB")) {
      return DYNAMODB_KEY;
    } else if (provider.contains("HiveMetastore")) {
      return METASTORE_TABLE;
    }
    return provider.contains("StorageBased") ? "" : LOCK_PATH;
  }

  private Optional<SettingProblem> lockOfAnother(Settings result) {
    String key = placeOf(result.given(SettingFamily.LOCK_PROVIDER).orElse(""));
    String place = result.given(key).orElse("").strip();
    // The table's name is the default key, which Hudi's writers share with any namesake too.
    if (place.isEmpty()
        || (Set.of(ZOOKEEPER_KEY, DYNAMODB_KEY).contains(key) && place.equals(table.name()))) {
      return Optional.empty();
    }
    Optional<Applied> last =
        applied.stream()
            .filter(own -> own.source().texts().containsKey(key))
            .reduce((earlier, later) -> later);
    return last.flatMap(own -> doubtAbout(own, key))
        .map(
            doubt ->
                "%s has %s=%s, %s".formatted(last.orElseThrow().source().name(), key, place, doubt))
        .map(
            why ->
                "Windrow cannot serve %s: %s. %s".formatted(table.location(), why, NAME_THE_TABLE))
        .map(text -> new SettingProblem(Stops.CHANGING, text));
  }

  private Optional<String> doubtAbout(Applied last, String key) {
    if (last.owner() == Owner.THIS_LOCATION) {
      return Optional.empty();
    }
    if (last.owner() == Owner.ANOTHER_TABLE) {
      return Optional.of("which belongs to another table");
    }
    if (last.owner() == Owner.UNKNOWN && !served.isOnly(table)) {
      return Optional.of("which names no table, in a process that may serve several");
    }
    String place = textOf(last.source().texts(), key);
    return applied.stream()
        .filter(other -> last.source().isFile() && other.source().isFile())
        .filter(other -> other.owner().compareTo(last.owner()) >= 0)
        .map(Applied::source)
        .filter(other -> !other.texts().getOrDefault(key, place).strip().equals(place))
        .findFirst()
        .map(other -> "and %s has %s".formatted(other.name(), textOf(other.texts(), key)))
        .or(
            () ->
                served
                    .namesake(table, last.reaches())
                    .map(other -> "and %s has the same name".formatted(other.location())));
  }

  /** Finds safeguards that this table lacks because a shared file names only another table. */
  private Stream<SettingProblem> leftAtDefault(SettingSource other) {
    List<SettingProblem> found = new ArrayList<>();
    for (Safeguard guard : SAFEGUARDS) {
      if (applied.stream().noneMatch(own -> firstKey(own.source(), guard).isPresent())) {
        firstKey(other, guard)
            .map(
                key ->
                    ("%s sets %s but belongs to another table, and nothing sets it for %s. Give"
                            + " that table settings of its own, or add its %s if these are.")
                        .formatted(other.name(), key, table.location(), BASE_PATH))
            .ifPresent(text -> found.add(new SettingProblem(guard.stops(), text)));
      }
    }
    if (found.isEmpty() && other.isFile() && served.isOnly(table)) {
      found.add(
          new SettingProblem(
              Stops.NOTHING,
              "%s belongs to another table, and does not apply to %s."
                  .formatted(other.name(), table.location())));
    }
    return found.stream();
  }

  private static Optional<String> firstKey(SettingSource source, Safeguard guard) {
    return source.texts().keySet().stream().filter(guard.keys()).min(Comparator.naturalOrder());
  }

  private Optional<SettingProblem> retentionOfNamesake(Applied own) {
    if (!SettingFamily.RETENTION.isSetBy(own.source())
        && !SettingFamily.ARCHIVAL.isSetBy(own.source())) {
      return Optional.empty();
    }
    return served
        .namesake(table, own.reaches())
        .map(
            other ->
                new SettingProblem(
                    Stops.DELETING,
                    "%s says how much history to keep, but %s and %s have the same name. %s"
                        .formatted(
                            own.source().name(),
                            table.location(),
                            other.location(),
                            NAME_THE_TABLE)));
  }

  private static Stream<SettingProblem> misspeltKeys(SettingSource source) {
    return new TreeMap<>(source.misspelt())
        .entrySet().stream()
            .map(
                miss ->
                    new SettingProblem(
                        Stops.DELETING,
                        ("%s: There is no setting %s. Did you mean %s? Nothing is cleaned or"
                                + " archived until it is corrected or removed.")
                            .formatted(source.name(), miss.getKey(), miss.getValue())));
  }

  private SettingProblem withoutEffect(String key) {
    return new SettingProblem(
        Stops.NOTHING,
        "%s is a setting of the process, and has no effect as one of the table %s."
            .formatted(key, table.name()));
  }

  private Optional<SettingProblem> misspeltName(String name, Predicate<String> hasNeighbour) {
    boolean namesFolderOrDatabase =
        table.location().endsWith("/" + name)
            || (table.database().isEmpty() && name.endsWith("." + table.name()));
    return table.names().stream()
        .filter(own -> namesFolderOrDatabase || NearMisses.isOfName(name, own))
        .findFirst()
        .filter(own -> !served.hasOtherNamed(name, table, hasNeighbour))
        .map(
            own ->
                new SettingProblem(
                    Stops.DELETING,
                    ("The settings under windrow.table.%1$s do not reach %2$s. Did you mean"
                            + " windrow.table.%3$s? Nothing of it is cleaned or archived until the"
                            + " name is corrected, or windrow.table.%1$s.%4$s says where %1$s is.")
                        .formatted(name, table.location(), own, BASE_PATH)));
  }
}
