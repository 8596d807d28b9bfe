package dev.windrow.rewrite;

import java.util.Optional;

/**
 * A base file to write.
 *
 * @param path where it is written, usually in a staging folder
 * @param fileName the name that it will be published under, and so its {@code _hoodie_file_name}
 * @param target the path that it will be moved to, if nobody reads more than its footer before
 */
public record OutputFile(String path, String fileName, Optional<String> target) {
  public OutputFile(String path, String fileName) {
    this(path, fileName, Optional.empty());
  }
}
