/** SQL's conditions: which rows meet them, and whether some ranges of values can. */
@NullMarked
package dev.windrow.client.filter;

import org.jspecify.annotations.NullMarked;
