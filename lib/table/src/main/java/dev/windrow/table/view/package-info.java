/** The file-system view: partitions, their live file slices, and who has claimed which. */
@NullMarked
package dev.windrow.table.view;

import org.jspecify.annotations.NullMarked;
