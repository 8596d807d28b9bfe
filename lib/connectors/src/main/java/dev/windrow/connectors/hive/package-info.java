/** Hudi's Hive metastore lock. */
@NullMarked
package dev.windrow.connectors.hive;

import org.jspecify.annotations.NullMarked;
