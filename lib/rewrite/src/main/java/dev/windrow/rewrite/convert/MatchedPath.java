package dev.windrow.rewrite.convert;

import dev.windrow.table.schema.ColumnMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.schema.Type;

/**
 * The path from the root to a node, followed in a stored schema and the table's together.
 *
 * @param names the stored path
 * @param definitions the table's definition level for each stored level so far
 * @param mapping what the fields of the next stored record are called in the table
 */
record MatchedPath(List<String> names, List<Integer> definitions, ColumnMapping mapping) {
  static MatchedPath root(ColumnMapping mapping) {
    return new MatchedPath(List.of(), List.of(0), mapping);
  }

  MatchedPath mappedBy(ColumnMapping below) {
    return new MatchedPath(names, definitions, below);
  }

  MatchedPath named(Type stored) {
    List<String> longer = new ArrayList<>(names);
    longer.add(stored.getName());
    return new MatchedPath(longer, definitions, mapping);
  }

  /** Steps into a node that may be null on either side. */
  MatchedPath into(boolean storedOptional, boolean tableOptional) {
    List<Integer> levels = new ArrayList<>(definitions);
    int last = levels.size() - 1;
    int present = levels.get(last) + (tableOptional ? 1 : 0);
    if (!storedOptional) {
      levels.set(last, present);
    } else {
      if (!tableOptional) {
        levels.set(last, BatchAdapter.FORBIDDEN);
      }
      levels.add(present);
    }
    return new MatchedPath(names, levels, mapping);
  }

  /** Steps into the entries of a list or map, which may have none on both sides. */
  MatchedPath intoEntries() {
    return into(true, true);
  }

  /** Maps the levels of a stored column at or below this node. Deeper ones become this node's. */
  int[] levelsUpTo(int storedMaxDefinition) {
    return IntStream.rangeClosed(0, storedMaxDefinition)
        .map(level -> definitions.get(Math.min(level, definitions.size() - 1)))
        .toArray();
  }
}
