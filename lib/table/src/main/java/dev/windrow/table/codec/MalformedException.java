package dev.windrow.table.codec;

/** Bytes that are not what they should be. The caller knows their place and adds it. */
public final class MalformedException extends RuntimeException {
  public MalformedException(String reason) {
    super(reason);
  }

  public MalformedException(String reason, Throwable cause) {
    super(reason, cause);
  }
}
