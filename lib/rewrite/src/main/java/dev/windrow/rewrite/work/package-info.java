/** The threads, progress and cancellation of one rewrite. */
@NullMarked
package dev.windrow.rewrite.work;

import org.jspecify.annotations.NullMarked;
