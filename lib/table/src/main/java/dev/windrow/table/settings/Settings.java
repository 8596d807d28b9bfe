package dev.windrow.table.settings;

import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Immutable keys and texts, read through {@link Setting}s. Each source overrides those before it,
 * under either spelling of a key, and replaces a {@link SettingFamily} as a whole.
 */
public final class Settings {
  public static final Settings DEFAULTS = of(Map.of());

  /** A text, with its source and the key as that source spells it. */
  public record Given(String key, String text, SettingSource source) {}

  private final List<SettingSource> sources;
  private final Map<String, String> pinned;
  private final ServedTables served;
  private final List<SettingProblem> problems;
  private final Map<String, Given> inForce = new HashMap<>();

  /** The values that were dropped when a later source replaced their family. */
  private final Map<String, Given> dropped = new HashMap<>();

  /** The sources as they were at one revision of the files. */
  private record Indexed(int revision, Settings settings, SourceIndex index) {}

  private volatile @Nullable Indexed indexed;

  private Settings(
      List<SettingSource> sources,
      Map<String, String> pinned,
      ServedTables served,
      List<SettingProblem> problems) {
    this.sources = List.copyOf(sources);
    this.pinned = Map.copyOf(pinned);
    this.served = served;
    this.problems = List.copyOf(problems);
    sources.forEach(this::apply);
    apply(SettingSource.of("The command line", pinned));
  }

  public static Settings of(Map<String, String> texts) {
    return from(List.of(SettingSource.of("The settings", texts)));
  }

  /** The settings of these sources, the weakest first. Their problems are logged. */
  public static Settings from(List<SettingSource> sources) {
    return from(
        sources, problem -> LoggerFactory.getLogger(Settings.class).warn("{}", problem.text()));
  }

  /** The same sources, with a listener that hears of each problem once, when its table opens. */
  public static Settings from(List<SettingSource> sources, Consumer<SettingProblem> warnings) {
    return new Settings(sources, Map.of(), ServedTables.oneAtATime(warnings), List.of());
  }

  private void apply(SettingSource source) {
    String provider = given(SettingFamily.LOCK_PROVIDER).orElse("").strip();
    for (SettingFamily family : SettingFamily.values()) {
      if (source.kind() != SettingSource.Kind.CHANGES && family.isReplacedBy(source, provider)) {
        List.copyOf(inForce.keySet()).stream()
            .filter(family::has)
            .forEach(key -> dropped.put(key, inForce.remove(key)));
      }
    }
    source
        .texts()
        .forEach(
            (key, text) -> {
              String current = SettingFamily.currentSpelling(key);
              // Where one source has both spellings the newer wins, as in Hudi.
              if (key.equals(current) || !source.texts().containsKey(current)) {
                inForce.put(current, new Given(key, text, source));
                dropped.remove(current);
              }
            });
  }

  public <T> T get(Setting<T> setting) {
    return setting.parse(given(setting.key()).orElse(setting.defaultText()));
  }

  /** A setting with two spellings. Where one source gives both the newer wins, as in Hudi. */
  public <T> T get(Setting<T> newer, Setting<T> older) {
    return get(given(newer.key()).isPresent() ? newer : older);
  }

  /** The text given for a key, declared or not. */
  public Optional<String> given(String key) {
    return origin(key).map(Given::text);
  }

  /** The text in force for a key, with its source. */
  public Optional<Given> origin(String key) {
    return Optional.ofNullable(inForce.get(SettingFamily.currentSpelling(key)));
  }

  /** The dropped value of a key that is back at its default because its family was replaced. */
  public Optional<Given> dropped(String key) {
    return Optional.ofNullable(dropped.get(key));
  }

  /**
   * Every key and text of every source, also those that another overrides or a change has replaced.
   */
  public Stream<Map.Entry<String, String>> everyGiven() {
    Stream<SettingSource> all =
        Stream.concat(sources.stream(), served.updates().appliedTo(sources).stream()).distinct();
    return Stream.concat(all.map(SettingSource::texts), Stream.of(pinned))
        .flatMap(texts -> texts.entrySet().stream());
  }

  /** Whether this key is only what older Hudi releases call another. */
  public static boolean isOlderSpelling(String key) {
    return !SettingFamily.currentSpelling(key).equals(key);
  }

  /** With these keys changed, and all others as they are. */
  public Settings with(Map<String, String> overrides) {
    return with(
        List.of(
            new SettingSource("The settings", SettingSource.Kind.CHANGES, overrides, Map.of())));
  }

  private Settings with(List<SettingSource> later) {
    List<SettingSource> all = new ArrayList<>(sources);
    all.addAll(later);
    return new Settings(all, pinned, served, problems);
  }

  /** With values that nothing overrides, not even a table's own: what a user typed as a flag. */
  public Settings pinning(Map<String, String> values) {
    return new Settings(sources, values, served, problems);
  }

  /** Whether a flag gave this key, so that no file can change it. */
  public boolean isPinned(String key) {
    return pinned.containsKey(key);
  }

  /** The settings of a service that starts with these tables, or none, and may meet others. */
  public Settings serving(List<String> locations) {
    return new Settings(sources, pinned, served.inService(locations), problems);
  }

  /** Whether these are the settings of a service, which touches tables that nobody has named. */
  public boolean areOfService() {
    return served.isService();
  }

  /** Whether the service was started with this table. */
  public boolean hasStartedWith(String location) {
    return served.hasStartedWith(location);
  }

  /** Whether this table's settings have named a lock provider at any time since the start. */
  public boolean hasHadLockProvider(String location) {
    return served.hasHadLockProvider(location);
  }

  /** Notes that the service has let go of these tables. */
  public void forgetTables(Set<String> locations) {
    served.forget(locations);
  }

  /** Counts the changes to the files of settings that the process has taken up. */
  public int revision() {
    return served.updates().revision();
  }

  /** The process's settings with its files as they are now. A table's settings always are. */
  public Settings latest() {
    return revision() == 0 ? this : indexed().settings();
  }

  /**
   * Replaces the files read at the start with their new contents, for tables opened from now on.
   */
  void update(List<SettingSource> originals, List<SettingSource> changed) {
    served.updates().replace(originals, changed);
  }

  private Indexed indexed() {
    Indexed known = indexed;
    int revision = revision();
    if (known == null || known.revision() != revision) {
      List<SettingSource> now = served.updates().appliedTo(sources);
      known =
          new Indexed(revision, new Settings(now, pinned, served, problems), new SourceIndex(now));
      indexed = known;
    }
    return known;
  }

  /** The keys that start with a prefix, without it. */
  public Map<String, String> under(String prefix) {
    return SettingSource.under(
        prefix,
        inForce.entrySet().stream()
            .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().text())));
  }

  /** These settings with the {@code windrow.table.NAME.} keys on top, for a table not yet made. */
  public Settings forTable(String name) {
    return with(sources.stream().map(source -> source.ownOf(name)).toList());
  }

  /** A table's settings and their problems. The predicate finds tables beside it by name. */
  public Settings forTable(TableIdentity table, Predicate<String> hasNeighbour) {
    served.note(table);
    SettingResolver resolver = new SettingResolver(indexed().index(), table, served);
    Settings own = new Settings(resolver.sources(), pinned, served, List.of());
    if (!own.given(SettingFamily.LOCK_PROVIDER).orElse("").isBlank()) {
      served.noteLockProvider(table);
    }
    List<SettingProblem> found = resolver.problems(own, hasNeighbour);
    if (found.isEmpty()) {
      return own;
    }
    // A problem that stops all changes is reported by the work that it stops.
    found.stream()
        .filter(problem -> problem.stops() != SettingProblem.Stops.CHANGING)
        .forEach(served::warnOnce);
    return new Settings(resolver.sources(), pinned, served, found);
  }

  /** The settings with which to reach a table whose name is not known until it has been read. */
  public Settings forLocation(String location) {
    SettingResolver resolver =
        new SettingResolver(indexed().index(), TableIdentity.guess(location), served);
    return new Settings(resolver.sources(), pinned, served, List.of());
  }

  /** These settings without the files of other tables, whose names a new table must not take. */
  public Settings forNewTable(String location) {
    SettingResolver resolver =
        new SettingResolver(indexed().index(), TableIdentity.guess(location), served);
    return new Settings(
        latest().sources.stream().map(resolver::forNewTable).toList(), pinned, served, problems);
  }

  /** The problems found by {@link #forTable}. Other settings have none. */
  public List<SettingProblem> problems() {
    return problems;
  }

  /** Throws the first problem that stops this work. */
  public void requireSafeFor(SettingProblem.Stops work) {
    for (SettingProblem problem : problems) {
      if (problem.stops().compareTo(work) >= 0) {
        throw new SettingException(problem.text());
      }
    }
  }
}
