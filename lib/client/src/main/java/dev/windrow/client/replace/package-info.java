/** What an overwrite, a partition drop or an expiry replaces, and what stands in its way. */
@NullMarked
package dev.windrow.client.replace;

import org.jspecify.annotations.NullMarked;
