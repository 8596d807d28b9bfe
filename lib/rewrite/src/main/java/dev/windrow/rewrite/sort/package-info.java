/** Orders rows by their keys alone, in memory or through a spill file. */
@NullMarked
package dev.windrow.rewrite.sort;

import org.jspecify.annotations.NullMarked;
