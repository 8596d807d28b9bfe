/** Carries out the clean plans on a timeline. */
@NullMarked
package dev.windrow.committer.clean;

import org.jspecify.annotations.NullMarked;
