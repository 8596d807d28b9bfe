/** Times Windrow beside its peers and at its limits. {@code testing/benchmark} starts it. */
@NullMarked
package dev.windrow.bench;

import org.jspecify.annotations.NullMarked;
