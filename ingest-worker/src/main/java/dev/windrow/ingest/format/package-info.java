/** The formats of a topic's records. */
@NullMarked
package dev.windrow.ingest.format;

import org.jspecify.annotations.NullMarked;
