package dev.windrow.table.codec;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.avro.Schema;

/** The named records of an {@code .avsc} resource that holds a list of them. */
public final class SchemaFile {
  private SchemaFile() {}

  /** Reads a resource beside a class, and gives its records by simple name. */
  public static Map<String, Schema> load(Class<?> neighbour, String resource) {
    try (InputStream in = neighbour.getResourceAsStream(resource)) {
      return new Schema.Parser()
          .parse(requireNonNull(in, resource)).getTypes().stream()
              .collect(toMap(Schema::getName, schema -> schema));
    } catch (IOException brokenJar) {
      throw new UncheckedIOException(brokenJar);
    }
  }
}
