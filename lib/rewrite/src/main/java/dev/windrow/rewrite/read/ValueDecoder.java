package dev.windrow.rewrite.read;

import dev.windrow.rewrite.codec.RleBitPacking;
import dev.windrow.rewrite.column.Bytes;
import dev.windrow.rewrite.column.ColumnBatch;
import dev.windrow.rewrite.column.DictionaryIds;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Decodes the values of one column's pages. The common encodings have loops of their own, and the
 * rest go through Parquet's readers.
 */
final class ValueDecoder {
  private long[] dictionary = new long[0];
  private int dictionarySize;
  private Object identity = new Object();
  private int[] ids = new int[0];

  void forgetDictionary() {
    dictionarySize = 0;
  }

  /** Reads a dictionary. Its strings go to {@code heap}, and must stay until the chunk ends. */
  void readDictionary(PrimitiveType type, Bytes page, int count, Bytes heap) throws IOException {
    if (count < 0 || count > page.size * 8L) {
      throw new IOException(
          "a dictionary of %d bytes claims %d values".formatted(page.size, count));
    }
    if (dictionary.length < count) {
      dictionary = new long[count];
    }
    PlainDecoder.decode(type, page, 0, count, dictionary, 0, heap);
    dictionarySize = count;
    identity = new Object();
  }

  void decode(ColumnDescriptor column, DataPage page, int count, ColumnBatch batch)
      throws IOException {
    if (count == 0) {
      return;
    }
    boolean hadIds = batch.valueCount == 0 || batch.ids != null;
    batch.ids = null;
    if (page.encoding == Encoding.PLAIN) {
      PrimitiveType type = column.getPrimitiveType();
      PlainDecoder.decode(
          type, page.bytes, page.valuesOffset, count, batch.values, batch.valueCount, batch.heap);
      batch.valueCount += count;
    } else if (page.encoding.usesDictionary()) {
      lookUp(page, count, batch);
      batch.ids = hadIds ? new DictionaryIds(identity, dictionarySize, ids) : null;
    } else {
      decodeOneByOne(column, page, count, batch);
    }
  }

  private void lookUp(DataPage page, int count, ColumnBatch batch) throws IOException {
    int first = batch.valueCount;
    if (ids.length < first + count) {
      ids = Arrays.copyOf(ids, Bytes.grown(ids.length, (long) first + count));
    }
    byte[] in = page.bytes.array;
    RleBitPacking.decode(
        in, page.valuesOffset + 1, page.bytes.size, in[page.valuesOffset], ids, first, count);
    long[] values = batch.values;
    for (int i = first; i < first + count; i++) {
      int id = ids[i];
      if (id < 0 || id >= dictionarySize) {
        throw new IOException(
            "a page names value %d of a dictionary of %d".formatted(id, dictionarySize));
      }
      values[i] = dictionary[id];
    }
    batch.valueCount += count;
  }

  private static void decodeOneByOne(
      ColumnDescriptor column, DataPage page, int count, ColumnBatch batch) throws IOException {
    ValuesReader reader = page.encoding.getValuesReader(column, ValuesType.VALUES);
    reader.initFromPage(page.entries, page.rest());
    PrimitiveTypeName type = column.getPrimitiveType().getPrimitiveTypeName();
    for (int i = 0; i < count; i++) {
      batch.addValue(
          switch (type) {
            case BOOLEAN -> reader.readBoolean() ? 1 : 0;
            case INT32 -> reader.readInteger();
            case INT64 -> reader.readLong();
            case FLOAT -> Float.floatToRawIntBits(reader.readFloat());
            case DOUBLE -> Double.doubleToRawLongBits(reader.readDouble());
            case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> {
              byte[] bytes = reader.readBytes().getBytesUnsafe();
              if (type == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                  && bytes.length != column.getPrimitiveType().getTypeLength()) {
                throw new IOException(
                    "a value of fixed length has %d bytes".formatted(bytes.length));
              }
              yield batch.store(bytes, 0, bytes.length);
            }
          });
    }
  }
}
