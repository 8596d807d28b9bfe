/** How the key ranges of files overlap, and what that costs readers. */
@NullMarked
package dev.windrow.services.layout;

import org.jspecify.annotations.NullMarked;
