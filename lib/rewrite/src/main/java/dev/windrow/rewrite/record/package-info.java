/** Takes Avro records apart into columns and puts them together again. */
@NullMarked
package dev.windrow.rewrite.record;

import org.jspecify.annotations.NullMarked;
