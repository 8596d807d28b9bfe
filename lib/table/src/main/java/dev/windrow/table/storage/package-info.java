/** Files below one root folder, on local disk or any Hadoop file system. */
@NullMarked
package dev.windrow.table.storage;

import org.jspecify.annotations.NullMarked;
