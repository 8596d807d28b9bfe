package dev.windrow.client.filter;

/**
 * Valid SQL that Windrow cannot test rows by. A read refuses it, and to a workload it rules nothing
 * out.
 */
final class UnsupportedFilterException extends RuntimeException {
  UnsupportedFilterException(String reason) {
    super(reason);
  }
}
