package dev.windrow.rewrite.read;

import java.util.List;
import java.util.Map;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.SchemaElement;

/**
 * What the engine needs of a Parquet footer.
 *
 * @param entries the key-value entries that Spark wrote; Hudi's bloom filter is never among them
 */
public record Footer(
    List<SchemaElement> schema, long rows, List<Group> groups, Map<String, String> entries) {
  /** A row group. */
  public record Group(long rows, List<Chunk> chunks) {}

  /**
   * One column of a row group.
   *
   * @param rawBytes the size of the pages after decompression
   * @param expandedBytes the size of the decoded strings where that can be far above {@code
   *     rawBytes} and the file tells it; otherwise {@code rawBytes}
   */
  public record Chunk(
      long offset,
      long bytes,
      long rawBytes,
      long expandedBytes,
      long entries,
      CompressionCodec codec) {}
}
