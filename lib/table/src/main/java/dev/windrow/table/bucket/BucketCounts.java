package dev.windrow.table.bucket;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * How many buckets each partition has under the simple engine.
 *
 * @param rules the first whose pattern occurs in a partition's path gives its count
 * @param otherwise the count of every other partition, if it is known
 */
public record BucketCounts(List<Rule> rules, Optional<Integer> otherwise) {
  public static final String FOLDER = ".hoodie/.bucket_index/partition_bucket_index_meta/configs";
  private static final String SUFFIX = ".hashing_config";

  /** The count for the partitions that match a pattern. */
  public record Rule(Pattern pattern, int count) {}

  /** The rules that the table has stored, or else those of the settings. */
  public static BucketCounts of(Table table, Timeline timeline) {
    return table.storage().list(FOLDER).stream()
        .map(StorageEntry::name)
        .filter(name -> name.endsWith(SUFFIX))
        .flatMap(
            name -> InstantTime.parse(name.substring(0, name.length() - SUFFIX.length())).stream())
        .filter(time -> !timeline.isPending(time))
        .max(Comparator.naturalOrder())
        .map(time -> read(table.storage(), FOLDER + "/" + time + SUFFIX))
        .orElseGet(
            () ->
                new BucketCounts(
                    table.settings().get(BucketSettings.RULES),
                    table.settings().get(BucketSettings.COUNT)));
  }

  public Optional<Integer> in(String partition) {
    return rules.stream()
        .filter(rule -> rule.pattern().matcher(partition).find())
        .map(Rule::count)
        .findFirst()
        .or(() -> otherwise);
  }

  static List<Rule> parseRules(String expressions) {
    return Stream.of(expressions.split(";", -1))
        .filter(rule -> !rule.isBlank())
        .map(BucketCounts::parseRule)
        .toList();
  }

  private static Rule parseRule(String rule) {
    String[] parts = rule.split(",", -1);
    if (parts.length != 2 || !parts[1].strip().matches("0*[1-9]\\d{0,7}")) {
      throw new IllegalArgumentException("pairs of a pattern and a count above 0, as a.*,8;b.*,4");
    }
    try {
      return new Rule(Pattern.compile(parts[0].strip()), Integer.parseInt(parts[1].strip()));
    } catch (PatternSyntaxException malformed) {
      throw new IllegalArgumentException(
          "made of regular expressions (" + malformed.getDescription() + ")", malformed);
    }
  }

  private static BucketCounts read(Storage storage, String path) {
    try {
      JsonNode config = Json.parseObject(storage.read(path).orElse(new byte[0]));
      int count = config.path("defaultBucketNumber").asInt();
      if (count < 1 || !Json.text(config, "rule").equalsIgnoreCase("regex")) {
        throw new MalformedException("it needs a defaultBucketNumber and the rule regex");
      }
      return new BucketCounts(parseRules(Json.text(config, "expressions")), Optional.of(count));
    } catch (MalformedException damage) {
      throw new WindrowException(
          "%s is damaged: %s.".formatted(storage.locationOf(path), damage.getMessage()), damage);
    } catch (IllegalArgumentException wrong) {
      throw new WindrowException(
          "%s is damaged: its expressions must be %s."
              .formatted(storage.locationOf(path), wrong.getMessage()),
          wrong);
    }
  }
}
