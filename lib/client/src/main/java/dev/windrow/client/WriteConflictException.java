package dev.windrow.client;

import dev.windrow.table.WindrowException;

/** Another commit got there first. Nothing was written, and the same write can be made again. */
public final class WriteConflictException extends WindrowException {
  public WriteConflictException(String message) {
    super(message);
  }
}
