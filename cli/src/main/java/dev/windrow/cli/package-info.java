/** The {@code windrow} command. It parses, calls and prints. */
@NullMarked
package dev.windrow.cli;

import org.jspecify.annotations.NullMarked;
