/** The committer: a plan's results become one completed instant, or a rollback. */
@NullMarked
package dev.windrow.committer;

import org.jspecify.annotations.NullMarked;
