/** What the S3 storage and the Hadoop storage share. */
@NullMarked
package dev.windrow.connectors.storage;

import org.jspecify.annotations.NullMarked;
