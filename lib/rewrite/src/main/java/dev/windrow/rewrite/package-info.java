/**
 * Reads, rewrites and writes Hudi base files. The packages below this one are the engine's insides.
 */
@NullMarked
package dev.windrow.rewrite;

import org.jspecify.annotations.NullMarked;
