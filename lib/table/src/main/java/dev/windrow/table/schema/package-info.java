/** Schema-on-read: the ids that columns keep when they are renamed, moved or widened. */
@NullMarked
package dev.windrow.table.schema;

import org.jspecify.annotations.NullMarked;
