package dev.windrow.rewrite.read;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a Parquet footer that the engine uses.
 *
 * @param entries the key-value entries that were asked for, by default Spark's and the type of
 *     Hudi's bloom filter
 */
public record Footer(
    List<SchemaElement> schema,
    long rows,
    List<Group> groups,
    Map<String, String> entries,
    Optional<Span> bloomFilter,
    String writer) {
  /** Where some bytes of the file are. */
  public record Span(long offset, int bytes) {}

  public record Group(long rows, List<Chunk> chunks) {}

  /**
   * One column of a row group.
   *
   * @param rawBytes the size of the pages after decompression
   * @param expandedBytes the size of the decoded strings, if that can be far above {@code rawBytes}
   *     and the file records it; otherwise {@code rawBytes}
   * @param dictionaryShare the part of the data pages that need a dictionary, from 0 to 1
   */
  public record Chunk(
      long offset,
      long bytes,
      long rawBytes,
      long expandedBytes,
      long entries,
      CompressionCodec codec,
      double dictionaryShare,
      @Nullable Summary summary) {
    /** The chunk as a {@link SplicedInput} of some of its pages shows it. */
    Chunk splicedTo(long length) {
      return new Chunk(0, length, rawBytes, expandedBytes, entries, codec, dictionaryShare, null);
    }

    Chunk withoutSummary() {
      return new Chunk(
          offset, bytes, rawBytes, expandedBytes, entries, codec, dictionaryShare, null);
    }
  }

  /** The statistics of a chunk of PLAIN pages, which let the pages be copied still compressed. */
  public record Summary(
      long pages, Binary min, Binary max, long nulls, long indexOffset, int indexBytes) {}
}
