/** The ingest worker: a Kafka topic becomes commits, exactly once. */
@NullMarked
package dev.windrow.ingest;

import org.jspecify.annotations.NullMarked;
