package dev.windrow.table.position;

import dev.windrow.table.WindrowException;

/** The table has a checkpoint, but none that ingestion from this topic can continue. */
public final class UnusablePositionException extends WindrowException {
  UnusablePositionException(String message) {
    super(message);
  }
}
