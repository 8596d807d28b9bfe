package dev.windrow.client.key;

import dev.windrow.table.TableProperties;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The key generators of Hudi that Windrow follows, under the names that tables record. */
public enum KeyGenerator {
  SIMPLE("Simple"),
  COMPLEX("Complex"),
  NON_PARTITION("Nonpartitioned"),
  TIMESTAMP("TimestampBased"),
  CUSTOM("Custom");

  private static final String PACKAGE = "org.apache.hudi.keygen.";

  private final String stem;

  KeyGenerator(String stem) {
    this.stem = stem;
  }

  /** Returns the generator that Hudi chooses for these fields. */
  public static KeyGenerator defaultFor(List<String> keyFields, List<String> partitionFields) {
    if (partitionFields.isEmpty()) {
      return NON_PARTITION;
    }
    return keyFields.size() <= 1 && partitionFields.size() == 1 ? SIMPLE : COMPLEX;
  }

  /** Returns the generator's class or type, if the table's properties name one. */
  static Optional<String> recordedIn(TableProperties properties) {
    return properties
        .get("hoodie.table.keygenerator.class")
        .or(() -> properties.get("hoodie.table.keygenerator.type"));
  }

  /** Finds a generator by type or class. Hudi's Avro variant of each makes the same keys. */
  static Optional<KeyGenerator> named(String name) {
    String plain = name.replaceFirst("_AVRO$", "");
    return Arrays.stream(values())
        .filter(
            known ->
                known.name().equals(plain)
                    || known.className().equals(name.replace("AvroKey", "Key")))
        .findFirst();
  }

  public String className() {
    return PACKAGE + stem + "KeyGenerator";
  }
}
