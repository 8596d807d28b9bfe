package dev.windrow.table;

import static java.util.stream.Collectors.toMap;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;

/**
 * A {@code hoodie.properties} or its backup. Hudi writes the backup, rewrites the file and deletes
 * the backup, so a writer that dies can leave either of them truncated.
 */
record PropertiesFile(Map<String, String> values, boolean endsWithLine) {
  static final String BACKUP = ".backup";
  private static final String CHECKSUM = "hoodie.table.checksum";

  static PropertiesFile of(byte[] bytes) {
    return new PropertiesFile(parse(bytes), bytes.length > 0 && bytes[bytes.length - 1] == '\n');
  }

  static Map<String, String> parse(byte[] bytes) {
    Properties properties = new Properties();
    try {
      properties.load(new ByteArrayInputStream(bytes));
    } catch (IOException | IllegalArgumentException malformed) {
      return Map.of();
    }
    return properties.stringPropertyNames().stream()
        .collect(toMap(key -> key, key -> properties.getProperty(key, "").strip()));
  }

  /** Whether it has a name and a version, and no checksum that says otherwise. */
  boolean isPlausible() {
    String name = values.get("hoodie.table.name");
    String stored = values.get(CHECKSUM);
    String database = values.getOrDefault("hoodie.database.name", "");
    return name != null
        && !values.getOrDefault("hoodie.table.version", "").isEmpty()
        && (stored == null
            || stored.equals(Long.toString(TableProperties.checksum(database, name))));
  }

  boolean isChecked() {
    return isPlausible() && values.containsKey(CHECKSUM);
  }

  /** Only the backup shows that lines are missing, as the checksum covers just the table name. */
  boolean isTruncatedBeside(PropertiesFile backup) {
    return backup.isChecked()
        && !(isChecked() && endsWithLine && values.keySet().containsAll(backup.values.keySet()));
  }
}
