package dev.windrow.rewrite.column;

/**
 * A PLAIN data page of version 1 as an input stores it, still compressed. It holds whole rows and
 * needs no dictionary, so it means the same in any chunk of its column.
 */
@SuppressWarnings("ArrayRecordComponent")
public record StoredPage(byte[] compressed, int rawBytes, int entries) {}
