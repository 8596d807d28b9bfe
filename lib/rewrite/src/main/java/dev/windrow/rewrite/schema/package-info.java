/** The Parquet schema that a table's Avro schema gives its base files. */
@NullMarked
package dev.windrow.rewrite.schema;

import org.jspecify.annotations.NullMarked;
