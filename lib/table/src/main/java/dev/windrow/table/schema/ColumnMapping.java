package dev.windrow.table.schema;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the fields of one stored record are called now. A field that it does not know is found by
 * name. Lists and maps are passed through, to the record inside them.
 *
 * @param targets by stored name; empty for a field that has been dropped
 */
public record ColumnMapping(Map<String, Optional<Target>> targets) {
  public static final ColumnMapping BY_NAME = new ColumnMapping(Map.of());

  /** A stored field's present name, and the mapping of the fields below it. */
  public record Target(String name, ColumnMapping below) {}

  static ColumnMapping between(
      List<SchemaVersion.Column> stored, List<SchemaVersion.Column> present) {
    Map<Integer, SchemaVersion.Column> byId = new HashMap<>();
    present.forEach(column -> byId.put(column.id(), column));
    Map<String, Optional<Target>> targets = new HashMap<>();
    for (SchemaVersion.Column column : stored) {
      targets.put(
          column.name(),
          Optional.ofNullable(byId.get(column.id()))
              .map(same -> new Target(same.name(), between(column.fields(), same.fields()))));
    }
    return new ColumnMapping(Map.copyOf(targets));
  }

  public boolean isById() {
    return !targets.isEmpty();
  }

  /** Empty if the field has been dropped, even if another has its name now. */
  public Optional<Target> targetOf(String storedName) {
    return targets.getOrDefault(storedName, Optional.of(new Target(storedName, BY_NAME)));
  }
}
