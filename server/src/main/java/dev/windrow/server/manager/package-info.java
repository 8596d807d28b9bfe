/** Hudi's table service manager protocol, by which a stock writer hands its plans to Windrow. */
@NullMarked
package dev.windrow.server.manager;

import org.jspecify.annotations.NullMarked;
