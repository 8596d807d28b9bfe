package dev.windrow.rewrite.read;

import static java.util.Objects.requireNonNull;

import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.PageSink;
import dev.windrow.rewrite.column.RowFilter;
import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.column.StoredPage;
import dev.windrow.rewrite.convert.ColumnOrigin;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.storage.FileSource;
import dev.windrow.table.storage.RandomInput;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/** Moves one column of the input row groups to a sink, undecoded if possible. Not thread-safe. */
final class ColumnTransfer {
  private final FileSource storage;
  private final LeafColumn leaf;
  private final ChunkReader.Buffers buffers = new ChunkReader.Buffers();

  /** A step of reading. It never calls the sink, whose exceptions are not signs of damage. */
  private interface Step<T> {
    T take() throws IOException;
  }

  ColumnTransfer(FileSource storage, LeafColumn leaf) {
    this.storage = storage;
    this.leaf = leaf;
  }

  /** Decodes the rows of a row group that lie in a range. */
  void decode(InputRowGroup group, RowRange range, Consumer<ColumnBatch> sink) {
    RowRange part = group.partIn(range);
    ColumnOrigin origin = group.origins().get(leaf.index());
    if (origin instanceof ColumnOrigin.Filled filled) {
      filled.value().repeat(group.rows().intersect(range).count(), sink);
      return;
    }
    try (RandomInput file = storage.open(group.path())) {
      ColumnOrigin.Stored stored = (ColumnOrigin.Stored) origin;
      ChunkReader reader = reader(file, group, stored, part, header -> false);
      Consumer<ColumnBatch> kept = group.filtered(part, sink);
      for (ColumnBatch batch; (batch = next(reader, group, stored)) != null; ) {
        kept.accept(batch);
      }
    }
  }

  /** Decodes the chosen rows of a row group, and fetches only the pages that hold them. */
  void decodeChosen(
      InputRowGroup group,
      ColumnOrigin.Stored stored,
      PageMap pages,
      BitSet chosen,
      Consumer<ColumnBatch> sink) {
    BitSet rows = pages.renumber(chosen);
    RowRange part = new RowRange(rows.nextSetBit(0), rows.length());
    BitSet leftOut = rows.get((int) part.from(), (int) part.to());
    leftOut.flip(0, (int) part.count());
    Consumer<ColumnBatch> kept = leftOut.isEmpty() ? sink : new RowFilter(leftOut, sink);
    try (RandomInput file = storage.open(group.path())) {
      RandomInput spliced = new SplicedInput(file, pages.bytes());
      Footer.Chunk chunk = group.chunks().get(stored.index()).splicedTo(spliced.length());
      ChunkReader reader =
          guarded(
              group,
              () ->
                  new ChunkReader(
                      spliced,
                      stored.descriptor(),
                      chunk,
                      group.storedRows(),
                      part,
                      header -> false,
                      buffers));
      for (ColumnBatch batch; (batch = next(reader, group, stored)) != null; ) {
        kept.accept(batch);
      }
    }
  }

  /** Copies pages where it can, from a row group that stores the column in the table's type. */
  void keepPages(
      InputRowGroup group,
      ColumnOrigin.Stored stored,
      RowRange range,
      PageSink sink,
      LongConsumer onRows) {
    Footer.Chunk chunk = group.chunks().get(stored.index());
    RowRange part = group.partIn(range);
    try (RandomInput file = storage.open(group.path())) {
      if (part.count() == group.rows().count() && isCopiable(chunk, stored, part, sink)) {
        PageCopier copier = copyCompressed(file, group, stored, sink, onRows);
        if (copier.isComplete()) {
          return;
        }
        part = new RowRange(copier.rows(), part.to());
      }
      Predicate<PageHeader> keeps =
          header ->
              sink.keeps(chunk.codec(), header.uncompressed_page_size, DataPage.entriesOf(header));
      ChunkReader reader = reader(file, group, stored, part, keeps);
      for (ColumnBatch batch; (batch = next(reader, group, stored)) != null; ) {
        StoredPage page = reader.pageOfBatch();
        if (page == null) {
          sink.add(batch);
        } else {
          sink.append(page, batch);
        }
        onRows.accept(batch.rows);
      }
    }
  }

  /** Judges the pages by their average size, since a short last page would stay short anyway. */
  private boolean isCopiable(
      Footer.Chunk chunk, ColumnOrigin.Stored stored, RowRange rows, PageSink sink) {
    Footer.Summary summary = chunk.summary();
    return summary != null
        && !sink.needsValues()
        && !leaf.shape().isRepeated()
        && chunk.entries() == rows.count()
        && stored.descriptor().getPrimitiveType().comparator().getClass()
            == leaf.type().comparator().getClass()
        && sink.keeps(
            chunk.codec(), chunk.rawBytes() / summary.pages(), chunk.entries() / summary.pages());
  }

  private PageCopier copyCompressed(
      RandomInput file,
      InputRowGroup group,
      ColumnOrigin.Stored stored,
      PageSink sink,
      LongConsumer onRows) {
    Footer.Chunk chunk = group.chunks().get(stored.index());
    List<Statistics<?>> statistics =
        PageStatistics.read(file, requireNonNull(chunk.summary()), leaf.type());
    PageCopier copier =
        guarded(group, () -> new PageCopier(buffers.pagesOf(file, chunk), chunk, statistics));
    Step<Optional<PageCopier.Copy>> step =
        () -> Optional.ofNullable(copier.next(stored.descriptor()));
    for (PageCopier.Copy copy; (copy = guarded(group, step).orElse(null)) != null; ) {
      if (sink.changesNext(copy.page().entries())) {
        PageCopier.Copy changed = copy;
        sink.append(
            copy.page(),
            guarded(group, () -> copier.decode(changed, stored.descriptor(), buffers)));
      } else {
        sink.append(copy.page(), copy.statistics());
      }
      onRows.accept(copy.page().entries());
    }
    return copier;
  }

  private ChunkReader reader(
      RandomInput file,
      InputRowGroup group,
      ColumnOrigin.Stored stored,
      RowRange part,
      Predicate<PageHeader> keeps) {
    Footer.Chunk chunk = group.chunks().get(stored.index());
    return guarded(
        group,
        () ->
            new ChunkReader(
                file, stored.descriptor(), chunk, group.storedRows(), part, keeps, buffers));
  }

  private @Nullable ColumnBatch next(
      ChunkReader reader, InputRowGroup group, ColumnOrigin.Stored stored) {
    return guarded(group, () -> Optional.ofNullable(reader.next()).map(stored.adapter()::adapt))
        .orElse(null);
  }

  private <T> T guarded(InputRowGroup group, Step<T> step) {
    try {
      return step.take();
    } catch (IOException | RuntimeException failure) {
      throw ReadFailures.of(
          "column %s of %s".formatted(leaf.name(), storage.locationOf(group.path())), failure);
    }
  }
}
