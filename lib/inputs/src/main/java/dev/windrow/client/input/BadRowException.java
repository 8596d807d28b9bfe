package dev.windrow.client.input;

/** A message of a stream cannot become a row. The exception's message is the cause, as a clause. */
public final class BadRowException extends RuntimeException {
  private static final int MAX_CHARACTERS = 1000;

  public BadRowException(String cause) {
    super(CoercionException.shorten(cause, MAX_CHARACTERS), null, false, false);
  }
}
