package dev.windrow.table.archive;

import dev.windrow.table.timeline.InstantFile;

/** An instant file taken out of an archive. */
@SuppressWarnings("ArrayRecordComponent") // Passed on, never compared.
record ArchivedFile(InstantFile name, byte[] content) {}
