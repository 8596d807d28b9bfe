/** A Hudi table: where it lies, what its properties say, and whether Windrow can serve it. */
@NullMarked
package dev.windrow.table;

import org.jspecify.annotations.NullMarked;
