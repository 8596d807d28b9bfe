package dev.windrow.client.filter;

import dev.windrow.table.WindrowException;

/** A filter that does not parse, or does not fit the table. The message names the place. */
public final class FilterException extends WindrowException {
  FilterException(String reason, Throwable cause) {
    super("Cannot use the filter: %s.".formatted(reason), cause);
  }
}
