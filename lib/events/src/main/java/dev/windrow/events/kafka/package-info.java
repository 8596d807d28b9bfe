/** The thin Kafka shell around every service. */
@NullMarked
package dev.windrow.events.kafka;

import org.jspecify.annotations.NullMarked;
