/** Hudi's log files, and which of their blocks count. Version 6 archives share the framing. */
@NullMarked
package dev.windrow.table.log;

import org.jspecify.annotations.NullMarked;
