package dev.windrow.rewrite.convert;

import dev.windrow.table.schema.ColumnMapping;

/**
 * What the timeline says of the columns of one file or log block.
 *
 * @param isSuperseded whether the table's schema is known to be newer, so that a column which it
 *     lacks has been dropped
 */
public record Provenance(boolean isSuperseded, ColumnMapping mapping) {
  public static final Provenance UNKNOWN = new Provenance(false, ColumnMapping.BY_NAME);
}
