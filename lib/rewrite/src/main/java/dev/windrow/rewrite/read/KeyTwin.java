package dev.windrow.rewrite.read;

import dev.windrow.rewrite.convert.ColumnOrigin;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.storage.FileSource;
import dev.windrow.table.storage.RandomInput;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds the data column that repeats the record key, as the key field of most tables does. A sort
 * then moves and compresses those values once for both.
 */
public final class KeyTwin {
  private static final int STEP_BYTES = 256 << 10;

  private KeyTwin() {}

  /** The candidate whose stored pages equal the key's, byte for byte, in every input. */
  public static Optional<LeafColumn> among(
      List<LeafColumn> candidates, InputRows input, FileSource storage, RewriteThreads workers) {
    LeafColumn key = input.schema().leaf(MetaColumns.RECORD_KEY);
    return candidates.stream()
        .filter(
            leaf ->
                leaf.shape().equals(key.shape())
                    && leaf.physical() == key.physical()
                    && leaf.decimal() == null)
        .filter(
            leaf -> input.rowGroups().stream().allMatch(group -> haveEqualSizes(group, key, leaf)))
        .findFirst()
        .filter(
            leaf ->
                !workers
                    .map(input.rowGroups(), group -> haveEqualBytes(storage, group, key, leaf))
                    .contains(false));
  }

  private static boolean haveEqualSizes(InputRowGroup group, LeafColumn key, LeafColumn other) {
    Function<LeafColumn, Optional<List<Object>>> sizes =
        leaf ->
            chunkOf(group, leaf)
                .map(
                    chunk ->
                        List.of(chunk.bytes(), chunk.rawBytes(), chunk.entries(), chunk.codec()));
    return sizes.apply(key).isPresent() && sizes.apply(key).equals(sizes.apply(other));
  }

  private static boolean haveEqualBytes(
      FileSource storage, InputRowGroup group, LeafColumn key, LeafColumn other) {
    Footer.Chunk first = chunkOf(group, key).orElseThrow();
    Footer.Chunk second = chunkOf(group, other).orElseThrow();
    byte[] one = new byte[(int) Math.min(STEP_BYTES, first.bytes())];
    byte[] two = new byte[one.length];
    try (RandomInput file = storage.open(group.path())) {
      for (long done = 0; done < first.bytes(); done += one.length) {
        int length = (int) Math.min(one.length, first.bytes() - done);
        file.readFully(first.offset() + done, one, 0, length);
        file.readFully(second.offset() + done, two, 0, length);
        if (!Arrays.equals(one, 0, length, two, 0, length)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Empty unless the file stores the column just as the table has it. */
  private static Optional<Footer.Chunk> chunkOf(InputRowGroup group, LeafColumn leaf) {
    return group.origins().get(leaf.index()) instanceof ColumnOrigin.Stored stored
            && stored.hasPagesOf(leaf)
        ? Optional.of(group.chunks().get(stored.index()))
        : Optional.empty();
  }
}
