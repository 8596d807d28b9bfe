/**
 * Keeps Hudi's metadata table in step, through Hudi's own library. No other code that Windrow ships
 * imports Hudi.
 */
@NullMarked
package dev.windrow.bridge;

import org.jspecify.annotations.NullMarked;
