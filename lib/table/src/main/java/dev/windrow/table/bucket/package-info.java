/** Where a bucket index puts a key: by a count of buckets, or on a hash ring. */
@NullMarked
package dev.windrow.table.bucket;

import org.jspecify.annotations.NullMarked;
