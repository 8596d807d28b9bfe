package dev.windrow.rewrite.write;

/**
 * The size of Hudi's bloom filter.
 *
 * @param entries the keys that one row of the filter is sized for
 * @param maxEntries a dynamic filter adds rows until they are sized for this many keys
 */
public record BloomOptions(FilterType type, int entries, double errorRate, int maxEntries) {
  /** The names are Hudi's type codes. */
  public enum FilterType {
    SIMPLE,
    DYNAMIC_V0
  }

  /** Parquet's readers take no footer entry above 100 MB, and Base64 adds a third. */
  private static final long MAX_BYTES = 64L << 20;

  public int bitsPerRow() {
    return (int) Math.ceil(entries * (-Math.log(errorRate) / (Math.log(2) * Math.log(2))));
  }

  public int hashes() {
    return (int) Math.ceil(Math.log(2) * bitsPerRow() / entries);
  }

  int maxRows() {
    return type == FilterType.SIMPLE ? 1 : (int) Math.max(1, (maxEntries + entries - 1L) / entries);
  }

  public boolean fitsFooter() {
    return (bitsPerRow() + 7L) / 8 * maxRows() <= MAX_BYTES;
  }

  /** The rows of a filter that holds so many keys. */
  public int rowsFor(long keys) {
    return (int) Math.max(1, Math.min(maxRows(), (keys + entries - 1) / entries));
  }
}
