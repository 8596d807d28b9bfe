package dev.windrow.table.bucket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.Table;
import dev.windrow.table.settings.SettingException;
import java.util.List;
import java.util.stream.Stream;
import net.jpountz.xxhash.XXHash32;
import net.jpountz.xxhash.XXHashFactory;

/** One way to hash a table's record keys. Only its stored rows show which way its writers have. */
public record KeyHash(KeyParser parser, List<String> fields) {
  private static final XXHash32 XX_HASH = XXHashFactory.safeInstance().hash32();

  /** The ways that this table's writers may have, that of its version's own release first. */
  public static List<KeyHash> candidates(Table table) {
    List<String> keyFields = table.properties().keyFields();
    List<String> given = table.settings().get(BucketSettings.HASH_FIELDS);
    if (!keyFields.containsAll(given)) {
      throw new SettingException(
          "The setting %s is '%s', but must name key columns of %s: %s."
              .formatted(
                  BucketSettings.HASH_FIELDS.key(),
                  String.join(",", given),
                  table.location(),
                  String.join(",", keyFields)));
    }
    return Stream.of(KeyParser.values())
        .filter(
            parser ->
                parser != KeyParser.AT_COMMAS || table.version().hasWritersThatCutKeysAtCommas())
        .map(parser -> new KeyHash(parser, given.isEmpty() ? keyFields : given))
        .toList();
  }

  /** The simple engine's hash, which is never negative. */
  int ofValues(String key) {
    return parser.values(key, fields).hashCode() & Integer.MAX_VALUE;
  }

  /** A key's place on a hash ring, which is never negative. */
  int onRing(String key) {
    StringBuilder joined = new StringBuilder();
    parser.values(key, fields).forEach(joined::append);
    byte[] bytes = joined.toString().getBytes(UTF_8);
    return XX_HASH.hash(bytes, 0, bytes.length, 0) & Integer.MAX_VALUE;
  }
}
