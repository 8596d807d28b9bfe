/** The Java API that creates tables, and writes and reads their rows. */
@NullMarked
package dev.windrow.client;

import org.jspecify.annotations.NullMarked;
