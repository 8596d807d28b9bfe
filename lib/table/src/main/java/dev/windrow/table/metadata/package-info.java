/** What instant files hold: commit metadata, plans and rollbacks, and their codecs. */
@NullMarked
package dev.windrow.table.metadata;

import org.jspecify.annotations.NullMarked;
