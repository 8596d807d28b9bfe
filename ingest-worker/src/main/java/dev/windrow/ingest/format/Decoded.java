package dev.windrow.ingest.format;

import java.util.List;
import org.apache.avro.Schema;

/**
 * What became of a list of records.
 *
 * @param schema the schema of every batch, which is the table's with the columns that were added
 * @param skipped the records that rightly give no row, such as tombstones
 */
public record Decoded(Schema schema, List<DecodedRows> batches, List<BadRecord> bad, int skipped) {}
