package dev.windrow.rewrite.read;

import dev.windrow.table.storage.RandomInput;
import java.util.List;

/** Some ranges of a file, one after the other. Closing it leaves the file open. */
record SplicedInput(RandomInput file, List<ByteRange> ranges) implements RandomInput {
  @Override
  public long length() {
    return ranges.stream().mapToLong(ByteRange::length).sum();
  }

  @Override
  public void readFully(long position, byte[] target, int offset, int length) {
    long start = 0;
    for (ByteRange range : ranges) {
      long from = Math.max(position, start);
      long to = Math.min(position + length, start + range.length());
      if (from < to) {
        file.readFully(
            range.from() + from - start,
            target,
            offset + (int) (from - position),
            (int) (to - from));
      }
      start += range.length();
    }
  }

  @Override
  public void close() {}
}
