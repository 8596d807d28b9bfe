package dev.windrow.rewrite.read;

import dev.windrow.table.storage.FileSource;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.schema.MessageType;

/** An input file whose footer has been read. Files with equal schemas share one schema object. */
public record ParquetInput(
    String path,
    MessageType schema,
    List<Footer.Group> groups,
    Map<String, String> entries,
    Optional<Footer.Span> bloomFilter,
    BitSet leftOut) {
  public long storedRows() {
    return groups.stream().mapToLong(Footer.Group::rows).sum();
  }

  /** The file as if it lacked the rows at these positions. */
  public ParquetInput without(BitSet rows) {
    return new ParquetInput(path, schema, groups, entries, bloomFilter, rows);
  }

  /** Reads the footers of a group's files, parsing each distinct schema once. Thread-safe. */
  public static final class Opener {
    private final FileSource storage;
    private final Map<List<SchemaElement>, MessageType> schemas = new HashMap<>();

    public Opener(FileSource storage) {
      this.storage = storage;
    }

    public ParquetInput open(String path) {
      return open(path, FooterReader.read(storage, path));
    }

    ParquetInput open(String path, Footer footer) {
      try {
        MessageType schema = parse(footer.schema());
        int columns = schema.getPaths().size();
        for (Footer.Group group : footer.groups()) {
          if (group.chunks().size() != columns) {
            throw new IOException(
                "a row group has %d columns, but the schema %d"
                    .formatted(group.chunks().size(), columns));
          }
        }
        return new ParquetInput(
            path, schema, footer.groups(), footer.entries(), footer.bloomFilter(), new BitSet());
      } catch (IOException | RuntimeException failure) {
        throw ReadFailures.of(storage.locationOf(path), failure);
      }
    }

    private synchronized MessageType parse(List<SchemaElement> elements) throws IOException {
      MessageType schema = schemas.get(elements);
      if (schema == null) {
        schema = FooterSchemaParser.parse(elements);
        schemas.put(elements, schema);
      }
      return schema;
    }
  }
}
