/** Hudi's DynamoDB lock. */
@NullMarked
package dev.windrow.connectors.dynamodb;

import org.jspecify.annotations.NullMarked;
