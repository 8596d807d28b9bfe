/** JSON and Avro, both read into and written from one kind of tree. */
@NullMarked
package dev.windrow.table.codec;

import org.jspecify.annotations.NullMarked;
