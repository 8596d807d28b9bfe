/** One write, from batches of rows to a completed commit. */
@NullMarked
package dev.windrow.client.write;

import org.jspecify.annotations.NullMarked;
