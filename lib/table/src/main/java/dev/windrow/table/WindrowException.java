package dev.windrow.table;

/**
 * An expected failure. Its message names the place, the cause and, where there is one, the remedy,
 * and is shown to the operator without a stack trace.
 */
public class WindrowException extends RuntimeException {
  public WindrowException(String message) {
    super(message);
  }

  public WindrowException(String message, Throwable cause) {
    super(message, cause);
  }
}
