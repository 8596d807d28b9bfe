package dev.windrow.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.ColumnShape;
import dev.windrow.table.timeline.InstantTime;
import java.util.Arrays;

/**
 * What the meta columns of a file's new rows say.
 *
 * @param fileIndex a number that no other file of the commit has, for unique sequence numbers
 */
public record RowStamp(InstantTime commit, String partition, int fileIndex) {

  /** The sequence numbers of some rows, from a position in the file on. */
  public ColumnBatch sequenceNumbers(ColumnShape shape, long first, int count) {
    byte[] prefix = (commit + "_" + fileIndex + "_").getBytes(UTF_8);
    byte[] text = Arrays.copyOf(prefix, prefix.length + Long.toString(Long.MAX_VALUE).length());
    ColumnBatch numbers = new ColumnBatch(shape);
    numbers.reserve(count);
    numbers.heap.reserve((long) count * (prefix.length + Long.toString(first + count).length()));
    for (long number = first; number < first + count; number++) {
      int end = prefix.length + 1;
      for (long rest = number; rest >= 10; rest /= 10) {
        end++;
      }
      long rest = number;
      for (int at = end - 1; at >= prefix.length; at--, rest /= 10) {
        text[at] = (byte) ('0' + rest % 10);
      }
      numbers.addEntry(0, shape.maxDefinition());
      numbers.addValue(text, 0, end);
    }
    return numbers;
  }
}
