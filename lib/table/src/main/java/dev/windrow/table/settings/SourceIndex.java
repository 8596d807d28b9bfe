package dev.windrow.table.settings;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Sources of settings, with their {@code windrow.table.NAME.} keys grouped by NAME. It is made
 * once, so that opening a table does not parse every key again. Immutable.
 */
final class SourceIndex {
  /**
   * The keys under one {@code windrow.table.NAME.}, without that prefix.
   *
   * @param sources one for each source that has such keys, in their order
   * @param basePath the last one given, or empty
   */
  record Section(String name, List<SettingSource> sources, String basePath) {}

  private record Matching(PathPattern pattern, Section section) {}

  private final List<SettingSource> general;
  private final Map<String, Section> named = new TreeMap<>();
  private final List<Matching> patterns = new ArrayList<>();

  SourceIndex(List<SettingSource> sources) {
    this.general =
        sources.stream()
            .map(source -> source.only(key -> SettingSource.tableIn(key).isEmpty()))
            .toList();
    Map<String, List<SettingSource>> byName = new TreeMap<>();
    for (SettingSource source : sources) {
      source
          .byTable()
          .forEach(
              (name, own) -> byName.computeIfAbsent(name, first -> new ArrayList<>()).add(own));
    }
    byName.forEach(this::add);
    patterns.sort(Comparator.comparingInt(one -> PathPattern.specificityOf(one.section().name())));
  }

  private void add(String name, List<SettingSource> sources) {
    String basePath =
        sources.stream()
            .map(source -> TableIdentity.textOf(source.texts(), TableIdentity.BASE_PATH))
            .reduce("", (earlier, later) -> later.isEmpty() ? earlier : later);
    Section section = new Section(name, sources, basePath);
    if (PathPattern.isPattern(name)) {
      try {
        patterns.add(new Matching(new PathPattern(name), section));
      } catch (IllegalArgumentException wrong) {
        throw new SettingException(
            "The tables of %s%s must be named by %s."
                .formatted(SettingSource.TABLE_PREFIX, name, wrong.getMessage()));
      }
    } else {
      named.put(name, section);
    }
  }

  /** Each source without its keys for some tables alone. */
  List<SettingSource> general() {
    return general;
  }

  /** The sections whose patterns match a table, the least specific first. */
  List<Section> matching(TableIdentity table) {
    return patterns.stream()
        .filter(one -> table.isMatchedBy(one.pattern()))
        .map(Matching::section)
        .toList();
  }

  /** The sections with plain names: first those of the table's own names, then the others. */
  List<Section> named(TableIdentity table) {
    List<String> own = table.names();
    return Stream.concat(
            own.stream().flatMap(name -> Stream.ofNullable(named.get(name))),
            named.values().stream().filter(section -> !own.contains(section.name())))
        .toList();
  }
}
