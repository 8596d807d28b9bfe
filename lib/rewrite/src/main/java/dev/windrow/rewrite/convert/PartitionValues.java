package dev.windrow.rewrite.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.column.ColumnShape;
import dev.windrow.rewrite.column.Constant;
import dev.windrow.rewrite.schema.Leaf;
import dev.windrow.rewrite.schema.Node;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Optional;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;

/** Parses the value of a column that only the partition path holds. */
final class PartitionValues {
  private PartitionValues() {}

  static Constant parse(Node node, Leaf leaf, Optional<String> text) {
    try {
      if (text.isEmpty() && node.optional()) {
        return Constant.ofNull(leaf.shape());
      }
      if (text.isPresent() && node.kind() == Node.Kind.VALUE) {
        return parse(leaf, text.get());
      }
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException wrong) {
      throw unfit(node, leaf, text);
    }
    throw unfit(node, leaf, text);
  }

  private static Constant parse(Leaf leaf, String text) {
    ColumnShape shape = leaf.shape();
    LogicalTypeAnnotation label = leaf.type().getLogicalTypeAnnotation();
    if (label instanceof DecimalLogicalTypeAnnotation decimal) {
      return Constant.of(shape, Decimals.encode(new BigDecimal(text), leaf, decimal));
    }
    if (label instanceof DateLogicalTypeAnnotation) {
      int day = Math.toIntExact(LocalDate.parse(text).toEpochDay());
      return Constant.of(shape, day);
    }
    if (Times.isTemporal(label)) {
      throw new IllegalArgumentException("A path does not tell a time's zone or precision.");
    }
    return switch (leaf.physical()) {
      case BINARY -> Constant.of(shape, text.getBytes(UTF_8));
      case INT32 -> Constant.of(shape, Integer.parseInt(text));
      case INT64 -> Constant.of(shape, Long.parseLong(text));
      case FLOAT -> Constant.of(shape, Float.floatToRawIntBits(Float.parseFloat(text)));
      case DOUBLE -> Constant.of(shape, Double.doubleToRawLongBits(Double.parseDouble(text)));
      case BOOLEAN ->
          switch (text) {
            case "true" -> Constant.of(shape, 1);
            case "false" -> Constant.of(shape, 0);
            default -> throw new IllegalArgumentException(text);
          };
      case FIXED_LEN_BYTE_ARRAY, INT96 -> throw new IllegalArgumentException(text);
    };
  }

  private static Mismatch unfit(Node node, Leaf leaf, Optional<String> text) {
    return new Mismatch(
        "the partition value %s does not convert exactly to column %s, of type %s"
            .formatted(
                text.map(value -> "'" + value + "'").orElse("null"),
                node.path(),
                Conversions.describe(leaf.type())));
  }
}
