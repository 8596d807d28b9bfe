package dev.windrow.table.archive;

import dev.windrow.table.timeline.InstantFile;

/**
 * An instant file on its way into or out of an archive.
 *
 * @param isExact whether these are the original's very bytes, and not only of the same meaning
 */
@SuppressWarnings("ArrayRecordComponent") // Passed on, never compared.
public record ArchivedFile(InstantFile name, byte[] content, boolean isExact) {}
