package dev.windrow.rewrite.convert;

import java.util.Map;

/**
 * Which of a file's dates and times count days in the hybrid Julian calendar, as Spark 2 and the
 * legacy mode of later releases write them. Spark shifts such values when it reads them.
 */
public record Calendar(boolean julianDates, boolean julianInt96) {
  public static final String SPARK_VERSION = "org.apache.spark.version";

  /** Reads the marks that Spark leaves in a footer. */
  public static Calendar of(Map<String, String> footer) {
    String spark = footer.get(SPARK_VERSION);
    return new Calendar(
        spark != null
            && (spark.compareTo("3.0.0") < 0
                || footer.containsKey("org.apache.spark.legacyDateTime")),
        spark != null
            && (spark.compareTo("3.1.0") < 0
                || footer.containsKey("org.apache.spark.legacyINT96")));
  }
}
