/** The health of all watched tables, kept up to date in the background, and its meters. */
@NullMarked
package dev.windrow.server.health;

import org.jspecify.annotations.NullMarked;
