/** Decodes the footers and pages of input files into batches. */
@NullMarked
package dev.windrow.rewrite.read;

import org.jspecify.annotations.NullMarked;
