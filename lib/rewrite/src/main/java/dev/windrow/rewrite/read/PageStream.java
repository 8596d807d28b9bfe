package dev.windrow.rewrite.read;

import dev.windrow.rewrite.codec.Codec;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.StoredPage;
import dev.windrow.table.WindrowException;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;

/** Reads the pages of one column chunk. After each header, the caller reads or skips the page. */
final class PageStream {
  private static final int MAX_PAGE_BYTES = 1 << 30;

  private final RangeStream stream;
  private final Footer.Chunk chunk;
  private final Codec codec;

  PageStream(RangeStream stream, Footer.Chunk chunk) throws IOException {
    this.stream = stream;
    this.chunk = chunk;
    this.codec =
        Codec.of(chunk.codec())
            .orElseThrow(
                () -> new IOException("Windrow does not support its codec, " + chunk.codec()));
  }

  boolean hasNext() {
    return stream.remaining() > 0;
  }

  PageHeader nextHeader() throws IOException {
    PageHeader header;
    try {
      header = Util.readPageHeader(stream);
    } catch (IOException malformed) {
      throw new IOException("a page header is damaged", malformed);
    }
    int size = header.uncompressed_page_size;
    if (size < 0 || size > chunk.rawBytes()) {
      throw new IOException(
          "a page claims %d of the column's %d bytes".formatted(size, chunk.rawBytes()));
    }
    if (size > MAX_PAGE_BYTES) {
      throw new IOException("a page of %d bytes is past the limit of 1 GiB".formatted(size));
    }
    // The page, its decoded values and their copy in a batch are held at once.
    if (size > Runtime.getRuntime().maxMemory() / 3) {
      throw new IOException(
          "a page of %d bytes is past the limit of a third of the Java heap. Raise the heap with JAVA_OPTS=-Xmx"
              .formatted(size));
    }
    return header;
  }

  void skip(PageHeader header) throws IOException {
    stream.discard(header.compressed_page_size);
  }

  /** Returns a page still compressed, after verifying its checksum. */
  StoredPage copy(PageHeader header) throws IOException {
    int offset = takeVerified(header);
    return new StoredPage(
        Arrays.copyOfRange(stream.array(), offset, offset + header.compressed_page_size),
        header.uncompressed_page_size,
        DataPage.entriesOf(header));
  }

  /** Replaces the content of {@code page} with the verified, decompressed bytes. */
  void read(PageHeader header, Bytes page) throws IOException {
    int offset = takeVerified(header);
    decompress(header, stream.array(), offset, page);
  }

  /** Does what both {@link #read} and {@link #copy} do. */
  StoredPage readAndCopy(PageHeader header, Bytes page) throws IOException {
    StoredPage copy = copy(header);
    decompress(header, copy.compressed(), 0, page);
    return copy;
  }

  private int takeVerified(PageHeader header) throws IOException {
    int offset = stream.take(header.compressed_page_size);
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(stream.array(), offset, header.compressed_page_size);
      if ((int) checksum.getValue() != header.crc) {
        throw new IOException("a page does not match its checksum");
      }
    }
    return offset;
  }

  void decompress(PageHeader header, byte[] stored, int offset, Bytes page) throws IOException {
    int length = header.compressed_page_size;
    page.size = 0;
    int levels = 0;
    Codec used = codec;
    if (header.type == PageType.DATA_PAGE_V2) {
      DataPageHeaderV2 v2 = header.data_page_header_v2;
      levels = v2.repetition_levels_byte_length + v2.definition_levels_byte_length;
      if (levels < 0 || levels > Math.min(length, header.uncompressed_page_size)) {
        throw new IOException("a page's levels are longer than the page");
      }
      page.add(stored, offset, levels);
      used = v2.is_compressed ? codec : Codec.UNCOMPRESSED;
    }
    try {
      used.decompress(
          stored, offset + levels, length - levels, page, header.uncompressed_page_size - levels);
    } catch (WindrowException limit) {
      throw limit;
    } catch (IOException | RuntimeException malformed) {
      throw new IOException(
          "a page is damaged: it is not valid %s data".formatted(used), malformed);
    }
  }
}
