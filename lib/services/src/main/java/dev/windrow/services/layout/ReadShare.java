package dev.windrow.services.layout;

/**
 * The share of a table's base files that a filter reads, by bytes, from 0 to 1.
 *
 * @param files what Hudi's data skipping leaves
 * @param rowGroups what Parquet's statistics then leave
 */
public record ReadShare(double files, double rowGroups) {}
