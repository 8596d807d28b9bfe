package dev.windrow.rewrite.read;

import dev.windrow.rewrite.column.RowRange;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;

/**
 * Where the pages of one column chunk lie, and which of the row group's rows each holds.
 *
 * @param dictionary the bytes before the first data page
 */
record PageMap(ByteRange dictionary, List<Page> pages) {
  record Page(RowRange rows, ByteRange bytes) {}

  /** Takes a chunk without an offset index for one page. */
  static PageMap ofWhole(Footer.Chunk chunk, long rows) {
    return new PageMap(
        new ByteRange(chunk.offset(), chunk.offset()),
        List.of(
            new Page(
                new RowRange(0, rows),
                new ByteRange(chunk.offset(), chunk.offset() + chunk.bytes()))));
  }

  /** Is empty unless the index accounts for all the chunk's rows and bytes. */
  static Optional<PageMap> of(OffsetIndex index, Footer.Chunk chunk, long rows) {
    List<Page> pages = new ArrayList<>();
    long endRow = rows;
    long endByte = chunk.offset() + chunk.bytes();
    for (int page = index.page_locations.size() - 1; page >= 0; page--) {
      PageLocation place = index.page_locations.get(page);
      if (place.first_row_index >= endRow
          || place.compressed_page_size <= 0
          || place.offset + place.compressed_page_size != endByte) {
        return Optional.empty();
      }
      pages.add(
          new Page(
              new RowRange(place.first_row_index, endRow), new ByteRange(place.offset, endByte)));
      endRow = place.first_row_index;
      endByte = place.offset;
    }
    Collections.reverse(pages);
    return endRow == 0 && endByte >= chunk.offset()
        ? Optional.of(new PageMap(new ByteRange(chunk.offset(), endByte), pages))
        : Optional.empty();
  }

  /** The map with only the pages that hold any of these rows. */
  PageMap holding(BitSet rows) {
    return new PageMap(
        dictionary, pages.stream().filter(page -> page.rows().holdsAnyOf(rows)).toList());
  }

  /** The bytes of the dictionary and the pages, with neighbours joined. */
  List<ByteRange> bytes() {
    return ByteRange.join(
        Stream.concat(Stream.of(dictionary), pages.stream().map(Page::bytes)).toList(),
        0,
        Integer.MAX_VALUE);
  }

  /** Numbers some rows as if the pages of this map followed each other without gaps. */
  BitSet renumber(BitSet rows) {
    BitSet renumbered = new BitSet();
    long start = 0;
    for (Page page : pages) {
      int shift = Math.toIntExact(start - page.rows().from());
      int end = Math.toIntExact(page.rows().to());
      for (int from = rows.nextSetBit((int) page.rows().from()); from >= 0 && from < end; ) {
        int to = Math.min(end, rows.nextClearBit(from));
        renumbered.set(from + shift, to + shift);
        from = rows.nextSetBit(to);
      }
      start += page.rows().count();
    }
    return renumbered;
  }
}
