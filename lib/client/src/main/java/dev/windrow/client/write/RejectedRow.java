package dev.windrow.client.write;

/** A row that a write left out, by its number in its batch. */
public record RejectedRow(int row, String cause) {}
