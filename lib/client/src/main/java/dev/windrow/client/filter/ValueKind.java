package dev.windrow.client.filter;

import dev.windrow.rewrite.schema.LeafColumn;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;

/** The types of SQL that columns and literals have. */
public enum ValueKind {
  BOOLEAN,
  WHOLE,
  DECIMAL,
  FLOAT,
  DOUBLE,
  TEXT,
  BYTES,
  DATE,
  TIME,
  TIMESTAMP;

  public static ValueKind of(LeafColumn column) {
    LogicalTypeAnnotation label = column.type().getLogicalTypeAnnotation();
    if (label instanceof DecimalLogicalTypeAnnotation) {
      return DECIMAL;
    } else if (label instanceof TimestampLogicalTypeAnnotation) {
      return TIMESTAMP;
    } else if (label instanceof TimeLogicalTypeAnnotation) {
      return TIME;
    }
    return switch (column.physical()) {
      case BOOLEAN -> BOOLEAN;
      case INT32, INT64 -> LogicalTypeAnnotation.dateType().equals(label) ? DATE : WHOLE;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> label == null ? BYTES : TEXT;
    };
  }

  /** The digits after the point in a column of decimals, or in its seconds if it holds times. */
  static int scaleOf(LeafColumn column) {
    LogicalTypeAnnotation label = column.type().getLogicalTypeAnnotation();
    if (label instanceof TimestampLogicalTypeAnnotation timestamp) {
      return digitsOf(timestamp.getUnit());
    } else if (label instanceof TimeLogicalTypeAnnotation time) {
      return digitsOf(time.getUnit());
    }
    return label instanceof DecimalLogicalTypeAnnotation decimal ? decimal.getScale() : 0;
  }

  private static int digitsOf(LogicalTypeAnnotation.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> 3;
      case MICROS -> 6;
      case NANOS -> 9;
    };
  }

  boolean isNumber() {
    return this == WHOLE || this == DECIMAL || this == FLOAT || this == DOUBLE;
  }
}
