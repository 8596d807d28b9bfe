package dev.windrow.connectors.lock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.Table;
import dev.windrow.table.settings.TableSettings;
import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jpountz.xxhash.XXHashFactory;

/**
 * Names the locks that Hudi derives from a table's path. It hashes the path as the writer happens
 * to spell it, and the table does not record how. So Windrow holds the lock of every usual
 * spelling.
 */
public final class PathHashes {
  /** Hudi's seed is a negative int, which it widens. */
  private static final long SEED = 0xffff_ffff_daba_dabaL;

  private static final Pattern URI = Pattern.compile("([^:/]+):(//[^/]*)?(.*)");

  private PathHashes() {}

  /** Each is 16 upper-case hex digits. */
  public static Stream<String> of(Table table) {
    Stream<String> given =
        Stream.of(table.settings().get(TableSettings.WRITER_PATH)).filter(path -> !path.isEmpty());
    return Stream.concat(spellings(table.location()), given).map(PathHashes::hash);
  }

  private static Stream<String> spellings(String location) {
    Matcher uri = URI.matcher(location);
    // Without its bucket, a path on S3 names nothing.
    Stream<String> shortened =
        uri.matches() && !uri.group(1).startsWith("s3")
            ? Stream.of("", uri.group(1) + ":", uri.group(1) + "://")
                .map(start -> start + uri.group(3))
            : Stream.empty();
    return Stream.concat(Stream.of(location), shortened)
        .flatMap(path -> Stream.of(path, path + "/"));
  }

  private static String hash(String spelling) {
    byte[] text = spelling.replaceFirst("(?i)^s3a://", "s3://").getBytes(UTF_8);
    return "%016X"
        .formatted(XXHashFactory.safeInstance().hash64().hash(text, 0, text.length, SEED));
  }
}
