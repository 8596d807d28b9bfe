package dev.windrow.rewrite;

import dev.windrow.rewrite.codec.Codec;
import dev.windrow.rewrite.write.BloomOptions;
import dev.windrow.rewrite.write.WriteOptions;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The settings of the rewrite engine. */
public final class RewriteSettings {
  private static final long MAX_PAGE_BYTES = 256L << 20;

  private static final Setting<Optional<Codec>> CODEC =
      Setting.choice(
              "hoodie.parquet.compression.codec",
              Codec.class,
              "",
              "Compression of written files. By default a rewrite keeps the codec of its inputs,"
                  + " and new files get gzip.")
          .optional();
  private static final Setting<Long> ROW_GROUP_BYTES =
      Setting.bytes(
          "hoodie.parquet.block.size", "120MiB", "Compressed size that row groups aim for.");
  private static final Setting<Long> PAGE_BYTES =
      Setting.bytes(
              "hoodie.parquet.page.size", "1MiB", "Size that pages aim for, before compression.")
          .requiring(bytes -> bytes <= MAX_PAGE_BYTES, "at most 256MiB");
  private static final Setting<BloomOptions.FilterType> BLOOM_TYPE =
      Setting.choice(
          "hoodie.bloom.index.filter.type",
          BloomOptions.FilterType.class,
          "DYNAMIC_V0",
          "Whether a file's bloom filter grows with its keys (DYNAMIC_V0) or has one size"
              + " (SIMPLE).");
  private static final Setting<Integer> BLOOM_ENTRIES =
      Setting.count(
          "hoodie.index.bloom.num_entries",
          "60000",
          "Keys that a file's bloom filter is sized for.");
  private static final Setting<Double> BLOOM_ERROR_RATE =
      Setting.text(
              "hoodie.index.bloom.fpp",
              "0.000000001",
              "Rate of false positives that the bloom filter is sized for.")
          .map(RewriteSettings::parseRate);
  private static final Setting<Integer> BLOOM_MAX_ENTRIES =
      Setting.count(
          "hoodie.bloom.index.filter.dynamic.max.entries",
          "100000",
          "Keys at which a dynamic bloom filter stops growing.");
  private static final Setting<Optional<Integer>> THREADS =
      Setting.count(
              "windrow.rewrite.threads",
              "",
              "Threads of one rewrite, write or read. By default, one for each core.")
          .optional();
  private static final Setting<Optional<Long>> MEMORY_BYTES =
      Setting.bytes(
              "windrow.rewrite.memory",
              "",
              "Memory for the rows of one rewrite or write, past which a sort spills to disk. By"
                  + " default, half of the Java heap.")
          .optional();
  private static final Setting<Optional<String>> SPILL_FOLDER =
      Setting.text(
              "windrow.rewrite.spill.dir",
              "",
              "Local folder that sorts spill to. By default, Java's temporary folder.")
          .optional();

  public static final List<Setting<?>> ALL =
      List.of(
          CODEC,
          ROW_GROUP_BYTES,
          PAGE_BYTES,
          BLOOM_TYPE,
          BLOOM_ENTRIES,
          BLOOM_ERROR_RATE,
          BLOOM_MAX_ENTRIES,
          THREADS,
          MEMORY_BYTES,
          SPILL_FOLDER);

  private final Optional<Codec> codec;
  private final long rowGroupBytes;
  private final int pageBytes;
  private final BloomOptions bloom;
  private final int threads;
  private final long memoryBytes;
  private final Path spillFolder;

  private RewriteSettings(Settings settings) {
    codec = settings.get(CODEC);
    threads = settings.get(THREADS).orElse(Runtime.getRuntime().availableProcessors());
    memoryBytes = settings.get(MEMORY_BYTES).orElse(Runtime.getRuntime().maxMemory() / 2);
    // A row group is held, compressed, until all of its columns are encoded.
    rowGroupBytes = Math.max(1, Math.min(settings.get(ROW_GROUP_BYTES), memoryBytes / 2));
    pageBytes = Math.toIntExact(settings.get(PAGE_BYTES));
    spillFolder = Path.of(settings.get(SPILL_FOLDER).orElse(System.getProperty("java.io.tmpdir")));
    bloom =
        new BloomOptions(
            settings.get(BLOOM_TYPE),
            settings.get(BLOOM_ENTRIES),
            settings.get(BLOOM_ERROR_RATE),
            settings.get(BLOOM_MAX_ENTRIES));
    if (!bloom.fitsFooter()) {
      throw new SettingException(
          "The settings %s, %s and %s allow a bloom filter above 64 MiB, which is too large for a footer."
              .formatted(BLOOM_ENTRIES.key(), BLOOM_MAX_ENTRIES.key(), BLOOM_ERROR_RATE.key()));
    }
  }

  public static RewriteSettings from(Settings settings) {
    return new RewriteSettings(settings);
  }

  /**
   * The settings that divide the memory among rewrites, and the threads among those that compute.
   */
  public Map<String, String> sharedBy(int rewrites, int computing) {
    return Map.of(
        THREADS.key(),
        Integer.toString(Math.max(1, threads / computing)),
        MEMORY_BYTES.key(),
        Long.toString(Math.max(1, memoryBytes / rewrites)));
  }

  public int threads() {
    return threads;
  }

  public long memoryBytes() {
    return memoryBytes;
  }

  /** The budget of each of the four buffers that a merge or an upsert holds beside a row group. */
  public long shareOfMemory() {
    return Math.max(1, memoryBytes / 8);
  }

  /** The size past which a rewrite divides a file into one more row group. */
  public long largestRowGroupBytes() {
    return (long) (rowGroupBytes * OutputSizer.TOLERANCE);
  }

  public Path spillFolder() {
    return spillFolder;
  }

  WriteOptions writeOptions(FileShape shape, Optional<Codec> inputCodec) {
    return new WriteOptions(
        codec.or(() -> inputCodec).orElse(Codec.GZIP),
        rowGroupBytes,
        pageBytes,
        shape.populatesMetaFields() ? Optional.of(bloom) : Optional.empty());
  }

  /** For a file outside any table, which needs no index of its keys. */
  WriteOptions exportOptions() {
    return new WriteOptions(codec.orElse(Codec.GZIP), rowGroupBytes, pageBytes, Optional.empty());
  }

  private static double parseRate(String text) {
    double rate = text.matches("\\d*\\.?\\d+([eE]-?\\d+)?") ? Double.parseDouble(text) : 0;
    if (rate <= 0 || rate >= 1) {
      throw new IllegalArgumentException("a number between 0 and 1");
    }
    return rate;
  }
}
