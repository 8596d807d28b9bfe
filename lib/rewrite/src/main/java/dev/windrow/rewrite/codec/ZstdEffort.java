package dev.windrow.rewrite.codec;

import com.github.luben.zstd.ZstdCompressCtx;

/** How hard Zstandard searches, the quickest first. A parameter of 0 is left to the level. */
enum ZstdEffort {
  /** Random keys come out smaller than at the default, in a third of the time. */
  LEAST(1, 0, 0),

  /** This finds the short, distant matches between numbers, in half of the default's time. */
  WIDE(1, 5, 17),

  DEFAULT(3, 0, 0);

  private final int level;
  private final int minMatch;
  private final int hashLog;

  ZstdEffort(int level, int minMatch, int hashLog) {
    this.level = level;
    this.minMatch = minMatch;
    this.hashLog = hashLog;
  }

  ZstdCompressCtx applyTo(ZstdCompressCtx context) {
    return context.setLevel(level).setMinMatch(minMatch).setHashLog(hashLog);
  }
}
