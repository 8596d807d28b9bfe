package dev.windrow.table.schema;

import dev.windrow.table.timeline.InstantTime;

/**
 * The version of the internal schema that a table's schema is, among all that its files may have.
 */
public record ColumnIds(SchemaVersion version, SchemaHistory history) {
  /** How the columns that a write stored are found in this version. */
  public ColumnMapping mappingOf(InstantTime write) {
    return ColumnMapping.between(history.at(write).columns(), version.columns());
  }
}
