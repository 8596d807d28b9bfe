package dev.windrow.rewrite.range;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.codec.Json;
import dev.windrow.table.codec.MalformedException;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rows of a sorted file's sort columns, which its footer stores so that planning reads no pages.
 *
 * @param isLinear whether the first and the last row bound all others
 * @param rows evenly spaced, with the {@link OrderedValues} of each column
 */
@SuppressWarnings("ArrayRecordComponent")
public record SortSample(boolean isLinear, byte[][] first, byte[][] last, List<byte[][]> rows) {
  public static final String FOOTER_KEY = "windrow.sort.sample";
  private static final int VERSION = 1;

  public String toFooterEntry(String fileName, List<LeafColumn> columns) {
    ObjectNode entry =
        Json.object().put("version", VERSION).put("file", fileName).put("linear", isLinear);
    labelsOf(columns).forEach(entry.putArray("columns")::add);
    fill(entry.putArray("first"), first);
    fill(entry.putArray("last"), last);
    ArrayNode sampled = entry.putArray("rows");
    rows.forEach(row -> fill(sampled.addArray(), row));
    return entry.toString();
  }

  /**
   * The sample of a file that was sorted by these columns first, with the types that they have now.
   * The file's name is checked because Hudi's binary copy carries footer entries over to new files.
   */
  public static Optional<SortSample> parse(String text, String fileName, List<LeafColumn> columns) {
    try {
      ObjectNode entry = Json.parseObject(text.getBytes(UTF_8));
      int width = columns.size();
      boolean fits =
          entry.path("version").asInt() == VERSION
              && Json.text(entry, "file").equals(fileName)
              && !entry.path("rows").isEmpty()
              && entry
                  .path("columns")
                  .valueStream()
                  .limit(width)
                  .map(JsonNode::asText)
                  .toList()
                  .equals(labelsOf(columns));
      return !fits
          ? Optional.empty()
          : Optional.of(
              new SortSample(
                  entry.path("linear").asBoolean(),
                  row(entry.path("first"), width),
                  row(entry.path("last"), width),
                  Json.list(entry.path("rows"), row -> row(row, width))));
    } catch (MalformedException | IllegalArgumentException damaged) {
      return Optional.empty(); // The caller then samples the file's rows.
    }
  }

  private static List<String> labelsOf(List<LeafColumn> columns) {
    return columns.stream()
        .map(
            leaf ->
                leaf.name()
                    + " "
                    + leaf.physical()
                    + " "
                    + Objects.toString(leaf.type().getLogicalTypeAnnotation(), ""))
        .map(String::strip)
        .toList();
  }

  private static void fill(ArrayNode cells, byte[][] row) {
    Stream.of(row).map(Base64.getEncoder()::encodeToString).forEach(cells::add);
  }

  private static byte[][] row(JsonNode cells, int width) {
    return IntStream.range(0, width)
        .mapToObj(cell -> Base64.getDecoder().decode(cells.path(cell).asText()))
        .toArray(byte[][]::new);
  }
}
