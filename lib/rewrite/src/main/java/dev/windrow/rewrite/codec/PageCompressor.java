package dev.windrow.rewrite.codec;

import dev.windrow.rewrite.column.Bytes;

/**
 * Compresses the pages of one column chunk, at the codec's quick level if that suits the column.
 * Random keys come out smaller at that level in a third of the time, and doubles a tenth larger.
 */
public final class PageCompressor {
  /** Chunks of one page are spared the trial. */
  private static final int FIRST_TRIAL = 1;

  private static final int PAGES_PER_TRIAL = 32;
  private static final double TOLERANCE = 1.03;

  private final Codec codec;
  private final Bytes compressed = new Bytes();
  private int pages;
  private boolean isQuick;

  public PageCompressor(Codec codec) {
    this.codec = codec;
  }

  public byte[] compress(Bytes page) {
    if (pages++ % PAGES_PER_TRIAL == FIRST_TRIAL && codec.hasQuickLevel()) {
      codec.compress(page, compressed, true);
      byte[] quick = compressed.toArray();
      codec.compress(page, compressed, false);
      isQuick = quick.length <= TOLERANCE * compressed.size;
      return quick.length < compressed.size ? quick : compressed.toArray();
    }
    codec.compress(page, compressed, isQuick);
    return compressed.toArray();
  }
}
