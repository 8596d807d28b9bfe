/** The keys that sign the event log, and the check of its signatures. */
@NullMarked
package dev.windrow.timeline.signing;

import org.jspecify.annotations.NullMarked;
