/** Typed settings: each declared once, and read from files, the environment and flags. */
@NullMarked
package dev.windrow.table.settings;

import org.jspecify.annotations.NullMarked;
