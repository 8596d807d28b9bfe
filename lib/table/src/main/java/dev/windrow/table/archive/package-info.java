/** The archived timeline: the log archive of version 6 and the history of versions 8 and 9. */
@NullMarked
package dev.windrow.table.archive;

import org.jspecify.annotations.NullMarked;
