package dev.windrow.client.key;

import dev.windrow.table.Table;
import dev.windrow.table.codec.NoteFiles;
import dev.windrow.table.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A table's note on its {@link DerivedColumn}. It is a file of its own, because Hudi 0.15 drops the
 * keys that it does not know from {@code hoodie.properties}.
 *
 * @param settings those of Hudi's timestamp key generator, under their keys
 */
public record Derivation(String column, String source, Map<String, String> settings) {
  private static final String PATH = ".hoodie/.windrow-derived-column.json";
  private static final Pattern DERIVED_NAME = Pattern.compile(".+_(year|month|day|hour)");

  /** The columns that give a row's partition, with a derived one replaced by its source. */
  public static List<String> partitionSourcesOf(Table table) {
    Optional<Derivation> derivation = of(table);
    return table.properties().partitionFields().stream()
        .map(
            field ->
                derivation
                    .filter(known -> known.column.equals(field))
                    .map(Derivation::source)
                    .orElse(field))
        .toList();
  }

  /** Asks storage only if a partition column has a name that could be derived. */
  static Optional<Derivation> of(Table table) {
    List<String> partitions = table.properties().partitionFields();
    return partitions.stream().noneMatch(DERIVED_NAME.asMatchPredicate())
        ? Optional.empty()
        : NoteFiles.read(table.storage(), PATH, Derivation.class)
            .filter(note -> partitions.contains(note.column));
  }

  /** Stores the note for a table that is about to be created, over that of an earlier attempt. */
  public void store(Storage storage) {
    storage.deleteFiles(List.of(PATH));
    NoteFiles.create(storage, PATH, this);
  }
}
