/** SQL's conditions on rows, and whether some ranges of values can meet them. */
@NullMarked
package dev.windrow.client.filter;

import org.jspecify.annotations.NullMarked;
