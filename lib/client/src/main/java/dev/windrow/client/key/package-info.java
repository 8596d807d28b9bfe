/** Record keys and partition paths, as Hudi's key generators make them. */
@NullMarked
package dev.windrow.client.key;

import org.jspecify.annotations.NullMarked;
