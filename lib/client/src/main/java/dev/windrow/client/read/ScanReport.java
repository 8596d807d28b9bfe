package dev.windrow.client.read;

import dev.windrow.table.Numbers;

/**
 * How many rows a read gave, and how much it could leave unread. Each share is of what the one
 * before it left.
 *
 * @param partitions skipped by their paths
 * @param buckets the file slices skipped by the hash of the wanted keys
 * @param files the base files skipped by their statistics
 * @param probedFiles the base files skipped by their key range or bloom filter
 * @param pages of the filter's columns
 */
public record ScanReport(
    long rows,
    Share partitions,
    Share buckets,
    Share files,
    Share probedFiles,
    Share rowGroups,
    Share pages) {

  /** So many were skipped, of so many that were judged. */
  public record Share(long skipped, long total) {
    static final Share NONE = new Share(0, 0);

    static Share ofOne(boolean isSkipped) {
      return new Share(isSkipped ? 1 : 0, 1);
    }

    Share plus(Share other) {
      return new Share(skipped + other.skipped, total + other.total);
    }

    private String describe(String noun) {
      return Numbers.grouped(skipped) + " of " + Numbers.count(total, noun);
    }
  }

  static ScanReport ofRows(long rows) {
    return new ScanReport(
        rows, Share.NONE, Share.NONE, Share.NONE, Share.NONE, Share.NONE, Share.NONE);
  }

  public ScanReport plus(ScanReport other) {
    return new ScanReport(
        rows + other.rows,
        partitions.plus(other.partitions),
        buckets.plus(other.buckets),
        files.plus(other.files),
        probedFiles.plus(other.probedFiles),
        rowGroups.plus(other.rowGroups),
        pages.plus(other.pages));
  }

  /** One sentence for people. */
  public String describe() {
    return "Skipped %s, %s%s%s, %s and %s."
        .formatted(
            partitions.describe("partition"),
            buckets.skipped == 0 ? "" : buckets.describe("bucket") + ", ",
            new Share(files.skipped + probedFiles.skipped, files.total).describe("file"),
            probedFiles.skipped == 0
                ? ""
                : " (%s by key)".formatted(Numbers.grouped(probedFiles.skipped)),
            rowGroups.describe("row group"),
            pages.describe("page"));
  }
}
