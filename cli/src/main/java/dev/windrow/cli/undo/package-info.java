/** The commands that keep a state of a table, and go back to it. */
@NullMarked
package dev.windrow.cli.undo;

import org.jspecify.annotations.NullMarked;
