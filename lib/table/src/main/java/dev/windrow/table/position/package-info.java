/** The position in a Kafka topic that a table's commits store beside their rows. */
@NullMarked
package dev.windrow.table.position;

import org.jspecify.annotations.NullMarked;
