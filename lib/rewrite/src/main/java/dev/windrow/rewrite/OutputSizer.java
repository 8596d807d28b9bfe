package dev.windrow.rewrite;

import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.column.RowSource;
import dev.windrow.rewrite.read.InputRows;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.rewrite.write.ChunkEncoder;
import dev.windrow.rewrite.write.WriteOptions;
import java.util.List;
import java.util.Optional;

/**
 * Decides where files and row groups end. It starts from the compressed size of the inputs, and
 * corrects that by what the written row groups really took. Sorted files end only between two keys,
 * whatever size that gives them.
 */
final class OutputSizer {
  /** A size may exceed its target by this factor before another file or row group is started. */
  static final double TOLERANCE = 1.1;

  private static final long SAMPLE_BYTES = 2L << 20;

  private final RowSource rows;

  private final long rowGroupBytes;
  private final double growth;
  private long maxFileBytes;
  private int filesWanted;
  private long nextRow;
  private long fileEnd;
  private long fileBytes;
  private double estimatedSoFar;
  private double writtenSoFar;

  /** The growth is what {@link #estimateGrowth} gives. */
  OutputSizer(
      RowSource rows, int outputFiles, long maxFileBytes, long rowGroupBytes, double growth) {
    this.rows = rows;
    this.growth = growth;
    this.filesWanted = outputFiles;
    this.maxFileBytes = maxFileBytes;
    this.rowGroupBytes = rowGroupBytes;
  }

  /** The output's size over the input's when the codec changes, from encoding the first rows. */
  static double estimateGrowth(InputRows input, WriteOptions options, RewriteThreads workers) {
    if (input.isCompressedOnlyWith(options.codec())) {
      return 1;
    }
    RowRange sample =
        new RowRange(0, input.rows())
            .longestPrefix(start -> input.storedBytes(start) <= SAMPLE_BYTES);
    List<Long> sizes =
        workers.map(
            input.schema().leaves(),
            leaf -> {
              ChunkEncoder encoder = new ChunkEncoder(leaf, options);
              input.read(leaf.index(), sample, encoder::add);
              return encoder.finish().bytes();
            });
    return (double) sizes.stream().mapToLong(Long::longValue).sum()
        / Math.max(1, input.storedBytes(sample));
  }

  /** How many files a job's rows are expected to make. */
  static int filesFor(RewriteJob job, InputRows input, double growth) {
    double bytes = input.storedBytes(new RowRange(0, input.rows())) * growth;
    return Math.max(job.outputFiles(), (int) Math.ceil(bytes / (job.maxFileBytes() * TOLERANCE)));
  }

  /** Plans the next file, or returns false if all rows are written. */
  boolean startFile() {
    RowRange rest = new RowRange(nextRow, rows.rows());
    if (rest.isEmpty()) {
      return false;
    }
    long files = Math.min(rest.count(), Math.max(filesWanted--, partsOf(rest, maxFileBytes)));
    fileEnd = rest.to();
    if (files > 1) {
      long wanted = Math.min(firstOf(files, rest).to(), rest.to() - (files - 1));
      fileEnd = rows.boundaryNear(wanted, nextRow + 1);
      if (fileEnd < wanted) {
        // The later files grow to take the rest. Adding a file instead could repeat for ever.
        double each = bytesOf(new RowRange(fileEnd, rest.to())) / (double) (files - 1);
        maxFileBytes = Math.max(maxFileBytes, (long) Math.ceil(each / TOLERANCE) + 1);
      }
    }
    fileBytes = 0;
    return true;
  }

  /** The next row group of the file, or nothing at its end. */
  Optional<RowRange> nextRowGroup() {
    RowRange rest = new RowRange(nextRow, fileEnd);
    if (rest.isEmpty()) {
      return Optional.empty();
    }
    double room = (double) (maxFileBytes - fileBytes);
    if (fileBytes > 0 && fileBytes + bytesOf(rest) > maxFileBytes * TOLERANCE * TOLERANCE) {
      // The rows take more space than they did in the inputs, so the file ends sooner.
      boolean isFull = room < bytesOf(new RowRange(nextRow, nextRow + 1));
      long wanted = isFull ? nextRow : rest.longestPrefix(start -> bytesOf(start) <= room).to();
      fileEnd = rows.boundaryNear(wanted, nextRow);
      rest = new RowRange(nextRow, fileEnd);
      if (rest.isEmpty()) {
        return Optional.empty();
      }
    }
    return Optional.of(firstOf(partsOf(rest, rowGroupBytes), rest));
  }

  void wrote(RowRange rowGroup, long bytes) {
    nextRow = rowGroup.to();
    fileBytes += bytes;
    writtenSoFar += (double) bytes;
    estimatedSoFar += rows.storedBytes(rowGroup);
  }

  private double bytesOf(RowRange range) {
    return rows.storedBytes(range) * (estimatedSoFar > 0 ? writtenSoFar / estimatedSoFar : growth);
  }

  private long partsOf(RowRange range, long partBytes) {
    return Math.max(1, (long) Math.ceil(bytesOf(range) / (partBytes * TOLERANCE)));
  }

  /** Splits a range into parts of equal size, and returns the first. */
  private RowRange firstOf(long parts, RowRange range) {
    // The margin keeps rounding from costing the part its last row.
    double share = rows.storedBytes(range) / (double) parts * (1 + 1e-9);
    return range.longestPrefix(start -> rows.storedBytes(start) <= share);
  }
}
