/** The framing of Hudi's log files, which merge-on-read tables and version 6 archives share. */
@NullMarked
package dev.windrow.table.log;

import org.jspecify.annotations.NullMarked;
