package dev.windrow.table.settings;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The location and names by which settings identify a table. The database may be empty. */
public record TableIdentity(String location, String database, String name) {
  static final String BASE_PATH = "hoodie.base.path";
  static final String LOCK_PATH = "hoodie.write.lock.filesystem.path";
  static final String ZOOKEEPER_KEY = "hoodie.write.lock.zookeeper.lock_key";
  static final String DYNAMODB_KEY = "hoodie.write.lock.dynamodb.partition_key";
  static final String METASTORE_TABLE = "hoodie.write.lock.hivemetastore.table";

  /** The keys that give one table's lock a name, which is usually the table's own. */
  public static final List<String> LOCK_NAMES =
      List.of(ZOOKEEPER_KEY, DYNAMODB_KEY, METASTORE_TABLE);

  private static final String LOCAL = "file:";
  private static final Pattern URI = Pattern.compile("([A-Za-z][\\w+.-]+):(?://([^/]*))?(/.*|)");
  private static final Pattern IN_TABLE = Pattern.compile("(.*?)/\\.hoodie(?:/.*)?");

  /** The table that some settings say they belong to. Later constants are more certain. */
  enum Owner {
    ANOTHER_TABLE,
    UNKNOWN,
    THIS_NAME,
    THIS_LOCATION;

    boolean isThisTable() {
      return compareTo(THIS_NAME) >= 0;
    }
  }

  public TableIdentity {
    location = normal(location);
  }

  /** Takes the folder for the name, and a parent such as {@code sales.db} for the database. */
  static TableIdentity guess(String location) {
    String[] parts = ("/" + normal(location)).split("/", -1);
    return new TableIdentity(
        location, parts[parts.length - 2].replaceFirst("\\.db$", ""), parts[parts.length - 1]);
  }

  /** The plain name, then the one with the database. */
  List<String> names() {
    return database.isEmpty() ? List.of(name) : List.of(name, database + "." + name);
  }

  /** A location without its scheme and leading slashes, as patterns see it. */
  public static String pathOf(String location) {
    return location.replaceFirst("^[^:/]+:/+", "");
  }

  /** Whether a pattern matches the table's path or, if it has no slash, one of its names. */
  boolean isMatchedBy(PathPattern pattern) {
    return pattern.matches(pathOf(location))
        || (!pattern.toString().contains("/") && names().stream().anyMatch(pattern::matches));
  }

  /** Judges by location before name, because two tables may share a name. */
  Owner ownerOf(Map<String, String> texts) {
    Owner byPlace = ownerByPlace(texts);
    if (byPlace != Owner.UNKNOWN) {
      return byPlace;
    }
    String given = textOf(texts, "hoodie.table.name");
    String table = given.isEmpty() ? textOf(texts, "hoodie.datasource.write.table.name") : given;
    if (table.isEmpty()) {
      return names().contains(lockNameIn(texts)) ? Owner.THIS_NAME : Owner.UNKNOWN;
    }
    String schema = textOf(texts, "hoodie.database.name");
    return names().stream().anyMatch(table::equalsIgnoreCase)
            && (schema.isEmpty() || database.isEmpty() || schema.equalsIgnoreCase(database))
        ? Owner.THIS_NAME
        : Owner.ANOTHER_TABLE;
  }

  Owner ownerByPlace(Map<String, String> texts) {
    Owner owner = ownerOfBasePath(textOf(texts, BASE_PATH));
    return owner == Owner.UNKNOWN ? ownerOfLockPath(textOf(texts, LOCK_PATH)) : owner;
  }

  /** Writers may reach the table by a mount or a scheme that means nothing on this machine. */
  Owner ownerOfBasePath(String path) {
    if (path.isEmpty()) {
      return Owner.UNKNOWN;
    }
    String place = normal(path);
    Owner owner = ownerOfFolder(place);
    boolean meansSomething =
        place.startsWith(LOCAL)
            ? isLocalTable(place.substring(LOCAL.length()))
            : location.startsWith(place.substring(0, place.indexOf(':') + 1));
    return owner == Owner.ANOTHER_TABLE && !meansSomething ? Owner.UNKNOWN : owner;
  }

  private Owner ownerOfLockPath(String path) {
    Matcher inTable = IN_TABLE.matcher(path);
    return inTable.matches() ? ownerOfFolder(normal(inTable.group(1))) : Owner.UNKNOWN;
  }

  private Owner ownerOfFolder(String place) {
    if (place.equals(location)) {
      return Owner.THIS_LOCATION;
    }
    // A name node has several spellings, such as with and without its port. A bucket has one.
    String host = "^(?!s3:)([^:]+)://[^/]*";
    return place.replaceFirst(host, "$1:").equals(location.replaceFirst(host, "$1:"))
        ? Owner.UNKNOWN
        : Owner.ANOTHER_TABLE;
  }

  static String lockNameIn(Map<String, String> texts) {
    return LOCK_NAMES.stream()
        .map(key -> textOf(texts, key))
        .filter(name -> !name.isEmpty())
        .findFirst()
        .orElse("");
  }

  static String textOf(Map<String, String> texts, String key) {
    return texts.getOrDefault(key, "").strip();
  }

  /** One spelling for a location, found without a request to remote storage. */
  static String normal(String location) {
    Matcher uri = URI.matcher(location);
    if (uri.matches() && !uri.group(1).equals("file")) {
      return location.replaceFirst("^s3[an]:", "s3:").replaceFirst("/+$", "");
    }
    String local = uri.matches() ? uri.group(3) : location;
    try {
      Path path = Path.of(local).toAbsolutePath();
      return LOCAL + (Files.exists(path) ? path.toRealPath() : path.normalize());
    } catch (IOException | InvalidPathException unreachable) {
      return LOCAL + local;
    }
  }

  private static boolean isLocalTable(String folder) {
    return new File(folder, ".hoodie").isDirectory();
  }
}
