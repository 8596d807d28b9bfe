package dev.windrow.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.rewrite.schema.MetaColumns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/**
 * Reads files with Parquet's own reader. Values come in one plain form, whatever their encoding:
 * maps for records, BigDecimal for decimals, microseconds for INT96, and hex for bytes.
 */
final class Judge {
  static final Configuration HADOOP = new Configuration(false);

  private Judge() {}

  static ParquetFileReader open(Path file) throws IOException {
    return ParquetFileReader.open(
        new LocalInputFile(file),
        HadoopReadOptions.builder(HADOOP).usePageChecksumVerification(true).build());
  }

  static ParquetMetadata footer(Path file) {
    try (ParquetFileReader reader = open(file)) {
      return reader.getFooter();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static Map<String, String> footerEntries(Path file) {
    return footer(file).getFileMetaData().getKeyValueMetaData();
  }

  static List<Map<String, Object>> rows(Path file) {
    List<Map<String, Object>> rows = new ArrayList<>();
    try (ParquetFileReader reader = open(file)) {
      MessageType schema = reader.getFileMetaData().getSchema();
      for (PageReadStore pages; (pages = reader.readNextRowGroup()) != null; ) {
        RecordReader<Group> records =
            new ColumnIOFactory()
                .getColumnIO(schema)
                .getRecordReader(pages, new GroupRecordConverter(schema));
        for (long row = 0; row < pages.getRowCount(); row++) {
          rows.add(record(records.read()));
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return rows;
  }

  static List<Map<String, Object>> withoutMeta(List<Map<String, Object>> rows) {
    rows.forEach(row -> row.keySet().removeAll(MetaColumns.NAMES));
    return rows;
  }

  /** The plain form of a value in Avro's generic form. */
  static Object plain(Schema declared, Object value) {
    if (value == null) {
      return null;
    }
    Schema type =
        declared.isUnion()
            ? declared.getTypes().get(GenericData.get().resolveUnion(declared, value))
            : declared;
    if (value instanceof GenericRecord record) {
      Map<String, Object> fields = new LinkedHashMap<>();
      type.getFields()
          .forEach(
              field -> fields.put(field.name(), plain(field.schema(), record.get(field.name()))));
      return fields;
    }
    if (value instanceof Collection<?> elements) {
      return elements.stream().map(element -> plain(type.getElementType(), element)).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<String, Object> entries = new LinkedHashMap<>();
      map.forEach((key, item) -> entries.put(key.toString(), plain(type.getValueType(), item)));
      return entries;
    }
    if (value instanceof GenericFixed || value instanceof ByteBuffer) {
      byte[] bytes =
          value instanceof GenericFixed fixed ? fixed.bytes() : ((ByteBuffer) value).array();
      return type.getLogicalType() instanceof LogicalTypes.Decimal decimal
          ? new BigDecimal(new BigInteger(bytes), decimal.getScale())
          : HexFormat.of().formatHex(bytes);
    }
    return value instanceof Number || value instanceof Boolean ? value : value.toString();
  }

  static boolean isBareElement(Type entry) {
    return entry.isPrimitive()
        || entry.getName().equals("array")
        || entry.asGroupType().getFieldCount() > 1;
  }

  private static Map<String, Object> record(Group group) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (int field = 0; field < group.getType().getFieldCount(); field++) {
      fields.put(group.getType().getFieldName(field), field(group, field));
    }
    return fields;
  }

  private static Object field(Group group, int field) {
    return group.getFieldRepetitionCount(field) == 0 ? null : value(group, field, 0);
  }

  private static Object value(Group parent, int field, int index) {
    Type type = parent.getType().getType(field);
    if (type.isPrimitive()) {
      return primitive(parent, field, index, type.asPrimitiveType());
    }
    Group group = parent.getGroup(field, index);
    IntStream entries = IntStream.range(0, group.getFieldRepetitionCount(0));
    if (type.getLogicalTypeAnnotation() instanceof ListLogicalTypeAnnotation) {
      boolean bare = isBareElement(group.getType().getType(0));
      return entries
          .mapToObj(i -> bare ? value(group, 0, i) : field(group.getGroup(0, i), 0))
          .toList();
    }
    if (type.getLogicalTypeAnnotation() instanceof MapLogicalTypeAnnotation) {
      Map<String, Object> map = new LinkedHashMap<>();
      entries.forEach(
          i ->
              map.put(
                  String.valueOf(field(group.getGroup(0, i), 0)), field(group.getGroup(0, i), 1)));
      return map;
    }
    return record(group);
  }

  private static Object primitive(Group group, int field, int index, PrimitiveType type) {
    LogicalTypeAnnotation label = type.getLogicalTypeAnnotation();
    Object value =
        switch (type.getPrimitiveTypeName()) {
          case BOOLEAN -> group.getBoolean(field, index);
          case INT32 -> group.getInteger(field, index);
          case INT64 -> group.getLong(field, index);
          case FLOAT -> group.getFloat(field, index);
          case DOUBLE -> group.getDouble(field, index);
          case INT96 -> micros(group.getInt96(field, index));
          case BINARY, FIXED_LEN_BYTE_ARRAY -> group.getBinary(field, index).getBytes();
        };
    if (label instanceof DecimalLogicalTypeAnnotation decimal) {
      BigInteger unscaled =
          value instanceof byte[] bytes ? new BigInteger(bytes) : new BigInteger(value.toString());
      return new BigDecimal(unscaled, decimal.getScale());
    }
    if (value instanceof byte[] bytes) {
      return label == null ? HexFormat.of().formatHex(bytes) : new String(bytes, UTF_8);
    }
    return value;
  }

  private static long micros(Binary int96) {
    ByteBuffer bytes = int96.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    return bytes.getLong() / 1000 + (bytes.getInt() - 2_440_588L) * 86_400_000_000L;
  }

  /** Orders rows in plain form by a dotted path, as Spark would. */
  static Comparator<Object> sparkOrder(String path) {
    return Comparator.comparing(
        row -> valueAt(row, List.of(path.split("\\."))), Comparator.nullsFirst(Judge::compare));
  }

  private static Object valueAt(Object row, List<String> path) {
    Object value = row;
    for (String name : path) {
      value = value == null ? null : ((Map<?, ?>) value).get(name);
    }
    return value;
  }

  private static int compare(Object left, Object right) {
    if (left instanceof String text) {
      return Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) right).getBytes(UTF_8));
    }
    if (left instanceof Boolean flag) {
      return flag.compareTo((Boolean) right);
    }
    if (left instanceof Double || left instanceof Float) {
      double a = ((Number) left).doubleValue();
      double b = ((Number) right).doubleValue();
      return a == b ? 0 : Double.compare(a, b);
    }
    return new BigDecimal(left.toString()).compareTo(new BigDecimal(right.toString()));
  }
}
