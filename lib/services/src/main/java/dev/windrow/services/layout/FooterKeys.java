package dev.windrow.services.layout;

import dev.windrow.rewrite.BaseFileStatistics;
import dev.windrow.rewrite.RowOrder;
import dev.windrow.table.LruCache;
import dev.windrow.table.Table;
import dev.windrow.table.TableSchema;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.view.FileSlice;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The planner's view of sort keys: footers, and a few pages of files whose footers have no sample.
 */
public final class FooterKeys implements FileKeys {
  private static final Logger LOG = LoggerFactory.getLogger(FooterKeys.class);
  private static final int SAMPLED_ROWS = 128;
  private static final int SAMPLED_ROW_GROUPS = 2;

  /** Files never change, so the samples that took pages to read are kept. */
  private static final LruCache<SampleKey, RowSample> FROM_PAGES = new LruCache<>(2048);

  private record SampleKey(String location, RowOrder order, Schema schema) {}

  private record Keys(KeyRange range, Optional<RowSample> sample) {}

  private final Table table;
  private final Timeline timeline;
  private final RowOrder order;
  private final Map<String, Optional<Keys>> known = new ConcurrentHashMap<>();

  /** Reads nothing until it is asked. */
  public FooterKeys(Table table, Timeline timeline, RowOrder order) {
    this.table = table;
    this.timeline = timeline;
    this.order = order;
  }

  @Override
  public Map<String, KeyRange> ranges(List<FileSlice> slices) {
    FooterReads footers = new FooterReads(table, schema(), order.columns());
    return footers.fromEach(slices, slice -> keysOf(slice, footers).map(Keys::range));
  }

  @Override
  public Map<String, RowSample> samples(List<FileSlice> slices) {
    TableSchema schema = schema();
    FooterReads footers = new FooterReads(table, schema, order.columns());
    return footers.fromEach(
        slices,
        slice ->
            keysOf(slice, footers)
                .flatMap(keys -> keys.sample().or(() -> fromPages(slice, schema, footers))));
  }

  static RowSample keysOf(long fileRows, List<byte[][]> rows, RowOrder order) {
    return new RowSample(
        fileRows, rows.stream().map(row -> KeyRange.keyOf(row, order.isLinear())).toList());
  }

  private Optional<Keys> keysOf(FileSlice slice, FooterReads footers) {
    Optional<Keys> keys =
        Optional.ofNullable(known.get(slice.group().fileId()))
            .orElseGet(
                () ->
                    unlessDamaged(() -> footers.open(slice))
                        .filter(file -> file.rows() > 0)
                        .map(
                            file ->
                                new Keys(
                                    KeyRange.of(file, order.isLinear()),
                                    file.sortSample()
                                        .map(
                                            sample -> keysOf(file.rows(), sample.rows(), order)))));
    known.put(slice.group().fileId(), keys);
    return keys;
  }

  private Optional<RowSample> fromPages(FileSlice slice, TableSchema schema, FooterReads footers) {
    SampleKey key =
        new SampleKey(table.storage().locationOf(slice.asInput().basePath()), order, schema.avro());
    Optional<RowSample> sample =
        FROM_PAGES
            .get(key)
            .or(
                () ->
                    unlessDamaged(
                        () -> {
                          BaseFileStatistics file = footers.open(slice);
                          return keysOf(
                              file.rows(),
                              file.sampleRows(SAMPLED_ROWS, SAMPLED_ROW_GROUPS),
                              order);
                        }));
    sample.ifPresent(found -> FROM_PAGES.put(key, found));
    return sample;
  }

  private TableSchema schema() {
    return TableSchema.current(table, timeline);
  }

  /** A damaged file must not keep the others from being put in order. */
  private static <T> Optional<T> unlessDamaged(Supplier<T> reading) {
    try {
      return Optional.of(reading.get());
    } catch (TransientException mayPass) {
      throw mayPass;
    } catch (WindrowException damage) {
      LOG.warn("{} Its overlap with other files is unknown.", damage.getMessage());
      return Optional.empty();
    }
  }
}
