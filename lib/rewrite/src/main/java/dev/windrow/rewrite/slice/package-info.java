/** The one slice reader, which merges a base file with its logs, and the writer of log rows. */
@NullMarked
package dev.windrow.rewrite.slice;

import org.jspecify.annotations.NullMarked;
