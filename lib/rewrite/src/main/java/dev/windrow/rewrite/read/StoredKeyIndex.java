package dev.windrow.rewrite.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.table.storage.FileSource;
import dev.windrow.table.storage.RandomInput;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.io.api.Binary;

/**
 * What a file holds for Hudi's bloom index.
 *
 * @param filterRows the bits of each row of the filter
 */
public record StoredKeyIndex(String minKey, String maxKey, List<long[]> filterRows) {
  static final String FILTER = "org.apache.hudi.bloomfilter";
  static final String FILTER_TYPE = "hoodie_bloom_filter_type_code";

  /** More than Base64 makes of the largest filter that Windrow writes. */
  private static final int MAX_FILTER_BYTES = 96 << 20;

  /**
   * Reads a file's filter, and takes the key range from the key column's own statistics. It gives
   * nothing unless the rows have this shape, the filter holds both ends of the key range, and that
   * range is the same in every writer's order.
   */
  public static Optional<StoredKeyIndex> read(
      FileSource storage, ParquetInput file, int bits, int hashes) {
    int key =
        file.schema().getPaths().stream()
            .map(List::of)
            .toList()
            .indexOf(List.of(MetaColumns.NAMES.get(MetaColumns.RECORD_KEY)));
    List<Footer.Summary> chunks =
        key < 0
            ? List.of()
            : file.groups().stream()
                .flatMap(group -> Stream.ofNullable(group.chunks().get(key).summary()))
                .toList();
    if (chunks.isEmpty() || chunks.size() < file.groups().size()) {
      return Optional.empty();
    }
    List<String> ends =
        chunks.stream()
            .flatMap(chunk -> Stream.of(chunk.min(), chunk.max()))
            .map(Binary::toStringUsingUTF8)
            .toList();
    String min = Collections.min(ends);
    String max = Collections.max(ends);
    return file.bloomFilter()
        .filter(
            span ->
                span.bytes() <= MAX_FILTER_BYTES && ends.stream().allMatch(KeyProbe::ordersAlike))
        .flatMap(
            span ->
                StoredBloomFilter.parse(
                    bytesAt(storage, file.path(), span),
                    file.entries().getOrDefault(FILTER_TYPE, "SIMPLE")))
        .filter(
            filter ->
                filter.mayContain(min.getBytes(UTF_8)) && filter.mayContain(max.getBytes(UTF_8)))
        .flatMap(filter -> filter.rowsOfShape(bits, hashes))
        .map(rows -> new StoredKeyIndex(min, max, rows));
  }

  private static byte[] bytesAt(FileSource storage, String path, Footer.Span span) {
    byte[] bytes = new byte[span.bytes()];
    try (RandomInput file = storage.open(path)) {
      file.readFully(span.offset(), bytes, 0, bytes.length);
    }
    return bytes;
  }
}
