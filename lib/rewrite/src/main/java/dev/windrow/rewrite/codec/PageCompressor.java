package dev.windrow.rewrite.codec;

import dev.windrow.rewrite.column.Bytes;
import java.util.List;

/**
 * Compresses the pages of one column chunk. Zstandard gets the least effort that suits the column,
 * by a trial now and then.
 */
public final class PageCompressor {
  /** Chunks of one page are spared the trial. */
  private static final int FIRST_TRIAL = 1;

  private static final int PAGES_PER_TRIAL = 64;

  /**
   * An effort suits a column if its page is no more than this many times as large as the default's.
   */
  private static final double TOLERANCE = 1.03;

  private final Codec codec;
  private final Bytes compressed = new Bytes();
  private ZstdEffort effort = ZstdEffort.DEFAULT;
  private int pages;

  public PageCompressor(Codec codec) {
    this.codec = codec;
  }

  public byte[] compress(Bytes page) {
    if (pages++ % PAGES_PER_TRIAL == FIRST_TRIAL && codec == Codec.ZSTD) {
      return chooseEffort(page);
    }
    codec.compress(page, compressed, effort);
    return compressed.toArray();
  }

  private byte[] chooseEffort(Bytes page) {
    codec.compress(page, compressed, ZstdEffort.DEFAULT);
    byte[] usual = compressed.toArray();
    for (ZstdEffort quicker : List.of(ZstdEffort.LEAST, ZstdEffort.WIDE)) {
      codec.compress(page, compressed, quicker);
      if (compressed.size <= TOLERANCE * usual.length) {
        effort = quicker;
        return compressed.toArray();
      }
    }
    effort = ZstdEffort.DEFAULT;
    return usual;
  }
}
