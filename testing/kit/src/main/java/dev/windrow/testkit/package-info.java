/** Real tables on local disk, with a clock and faults that a test controls. */
@NullMarked
package dev.windrow.testkit;

import org.jspecify.annotations.NullMarked;
