package dev.windrow.rewrite;

import dev.windrow.rewrite.column.RowRange;
import dev.windrow.rewrite.column.RowSource;
import java.util.Optional;

/**
 * Decides where files and row groups end. It starts from the compressed size of the inputs, and
 * corrects that by what the written row groups really took.
 */
final class OutputSizer {
  /** How far a size may pass its aim before it is worth another file or row group. */
  private static final double TOLERANCE = 1.1;

  /** A file's border may move by this part of its rows, to fall between two sort keys. */
  private static final int CUT_SLACK_DIVISOR = 10;

  private final RowSource rows;
  private final long maxFileBytes;
  private final long rowGroupBytes;
  private final double growth;
  private int filesWanted;
  private long nextRow;
  private long fileEnd;
  private long fileBytes;
  private double estimatedSoFar;
  private double writtenSoFar;

  /**
   * @param growth the expected size of the output over that of the input
   */
  OutputSizer(
      RowSource rows, int outputFiles, long maxFileBytes, long rowGroupBytes, double growth) {
    this.rows = rows;
    this.growth = growth;
    this.filesWanted = outputFiles;
    this.maxFileBytes = maxFileBytes;
    this.rowGroupBytes = rowGroupBytes;
  }

  /** Plans the next file, or returns false if all rows are written. */
  boolean startFile() {
    RowRange rest = new RowRange(nextRow, rows.rows());
    if (rest.isEmpty()) {
      return false;
    }
    long files = Math.min(rest.count(), Math.max(filesWanted--, partsOf(rest, maxFileBytes)));
    fileEnd = files == 1 ? rest.to() : cut(firstOf(files, rest), rest.to() - (files - 1));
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
      if (room < bytesOf(new RowRange(nextRow, nextRow + 1))) {
        return Optional.empty();
      }
      fileEnd = cut(rest.longestStart(start -> bytesOf(start) <= room), fileEnd);
      rest = new RowRange(nextRow, fileEnd);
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

  /** The first of some parts of equal size. */
  private RowRange firstOf(long parts, RowRange range) {
    // The margin keeps rounding from costing the part its last row.
    double share = rows.storedBytes(range) / (double) parts * (1 + 1e-9);
    return range.longestStart(start -> rows.storedBytes(start) <= share);
  }

  /** The end of a file that is planned as {@code file}, and must end by {@code latest}. */
  private long cut(RowRange file, long latest) {
    long wanted = Math.min(file.to(), latest);
    long slack = Math.min(1 << 24, (wanted - file.from()) / CUT_SLACK_DIVISOR);
    RowRange allowed =
        new RowRange(wanted - slack, Math.min(rows.rows(), Math.min(latest, wanted + slack) + 1));
    return wanted == rows.rows() ? wanted : rows.cutNear(wanted, allowed);
  }
}
