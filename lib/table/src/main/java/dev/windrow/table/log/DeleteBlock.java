package dev.windrow.table.log;

import dev.windrow.table.codec.MalformedException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.avro.io.BinaryData;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/**
 * The content of a delete block: a version, a length, and an Avro array of key, partition and
 * ordering value. That value is a union of null and one record for each type.
 */
public final class DeleteBlock {
  private static final int VERSION = 3;
  private static final int HEAD_BYTES = 2 * Integer.BYTES;
  private static final int DECIMAL_SCALE = 15;
  private static final Branch[] BRANCHES = Branch.values();

  /** The ordering value's types, in the union's order. In an array the last is another date. */
  private enum Branch {
    NULL,
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    BYTES,
    STRING,
    DATE,
    DECIMAL,
    TIME,
    TIMESTAMP,
    ARRAY
  }

  private DeleteBlock() {}

  public static final class Builder {
    private final ByteArrayOutputStream entries = new ByteArrayOutputStream();
    private final Encoder encoder = EncoderFactory.get().directBinaryEncoder(entries, null);
    private int count;

    /** Adds a key with its ordering value as a block has it, such as {@link #always}. */
    public void add(byte[] key, String partition, byte[] ordering) {
      try {
        encoder.writeIndex(1);
        encoder.writeBytes(key);
        encoder.writeIndex(1);
        encoder.writeString(partition);
        encoder.writeFixed(ordering);
      } catch (IOException impossible) {
        throw new UncheckedIOException(impossible);
      }
      count++;
    }

    public boolean isEmpty() {
      return count == 0;
    }

    public int bytes() {
      return entries.size();
    }

    public byte[] build() {
      byte[] prefix = new byte[Long.BYTES];
      int prefixBytes = count == 0 ? 0 : BinaryData.encodeInt(count, prefix, 0);
      int length = prefixBytes + entries.size() + 1;
      return ByteBuffer.allocate(HEAD_BYTES + length)
          .putInt(VERSION)
          .putInt(length)
          .put(prefix, 0, prefixBytes)
          .put(entries.toByteArray())
          .array();
    }
  }

  /** The ordering value of a delete that beats every version of its row: the int 0. */
  public static byte[] always() {
    return new byte[] {4, 0};
  }

  /**
   * Encodes one ordering value for each column: a boxed primitive, text, bytes, a date or a
   * decimal.
   */
  public static byte[] orderingOf(List<Object> values) {
    if (values.isEmpty()) {
      return always();
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
    try {
      if (values.size() == 1) {
        write(values.get(0), out);
      } else {
        begin(Branch.ARRAY, out).writeIndex(1);
        out.writeLong(values.size());
        for (Object value : values) {
          write(value, out);
        }
        out.writeLong(0);
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  private static void write(Object value, Encoder out) throws IOException {
    if (value instanceof Boolean flag) {
      begin(Branch.BOOLEAN, out).writeBoolean(flag);
    } else if (value instanceof Integer number) {
      begin(Branch.INT, out).writeInt(number);
    } else if (value instanceof Long number) {
      begin(Branch.LONG, out).writeLong(number);
    } else if (value instanceof Float number) {
      begin(Branch.FLOAT, out).writeFloat(number);
    } else if (value instanceof Double number) {
      begin(Branch.DOUBLE, out).writeDouble(number);
    } else if (value instanceof LocalDate date) {
      begin(Branch.DATE, out).writeLong(date.toEpochDay());
    } else if (value instanceof BigDecimal number) {
      begin(Branch.DECIMAL, out)
          .writeBytes(
              number.setScale(DECIMAL_SCALE, RoundingMode.FLOOR).unscaledValue().toByteArray());
    } else if (value instanceof String text) {
      begin(Branch.STRING, out).writeString(text);
    } else {
      begin(Branch.BYTES, out).writeBytes((byte[]) value);
    }
  }

  @SuppressWarnings("EnumOrdinal")
  private static Encoder begin(Branch branch, Encoder out) throws IOException {
    out.writeIndex(branch.ordinal());
    return out;
  }

  /** Gives each key with its ordering value, still encoded. */
  public static void forEach(LogBlock block, BiConsumer<byte[], byte[]> action) {
    byte[] content = block.readContent();
    ByteBuffer head = ByteBuffer.wrap(content);
    if (content.length < HEAD_BYTES || head.getInt(Integer.BYTES) != content.length - HEAD_BYTES) {
      throw block.unreadable("its list of deletes does not fill it");
    }
    int version = head.getInt();
    if (version != VERSION) {
      throw block.unreadable(
          "its deletes have version %d, and Windrow reads version 3, which Hudi writes from 0.14 on. Compact older logs with Hudi"
              .formatted(version));
    }
    AvroInput in = new AvroInput(content, HEAD_BYTES, content.length);
    try {
      for (long left = in.readCount(); left > 0; left = left == 1 ? in.readCount() : left - 1) {
        if (in.readChoice(2) == 0) {
          throw new MalformedException("a delete has no key");
        }
        byte[] key = in.readBytes();
        if (in.readChoice(2) == 1) {
          in.skip(in.readInt());
        }
        int start = in.position();
        values(in);
        action.accept(key, Arrays.copyOfRange(content, start, in.position()));
      }
    } catch (MalformedException damage) {
      throw block.unreadable(String.valueOf(damage.getMessage()));
    }
    if (in.hasMore()) {
      throw block.unreadable("its list of deletes does not fill it");
    }
  }

  /**
   * One value for each ordering column, or none for a delete that always wins. Text is a byte
   * array, a date an Integer, a decimal a BigDecimal and a timestamp an Instant.
   */
  public static List<Object> orderingValues(byte[] ordering) {
    List<Object> values = values(new AvroInput(ordering, 0, ordering.length));
    return values.equals(List.of(0)) ? List.of() : values;
  }

  private static List<Object> values(AvroInput in) {
    Branch branch = BRANCHES[in.readChoice(BRANCHES.length)];
    if (branch != Branch.ARRAY) {
      return scalar(branch, in).stream().toList();
    }
    List<Object> values = new ArrayList<>();
    if (in.readChoice(2) == 1) {
      for (long left = in.readCount(); left > 0; left = left == 1 ? in.readCount() : left - 1) {
        scalar(BRANCHES[in.readChoice(BRANCHES.length)], in).ifPresent(values::add);
      }
    }
    return values;
  }

  private static Optional<Object> scalar(Branch branch, AvroInput in) {
    return switch (branch) {
      case NULL -> Optional.empty();
      case BOOLEAN -> Optional.of(in.readBits(1) != 0);
      case INT, DATE, ARRAY -> Optional.of(in.readInt());
      case LONG, TIME -> Optional.of(in.readLong());
      case FLOAT -> Optional.of(Float.intBitsToFloat(in.readFloatBits()));
      case DOUBLE -> Optional.of(Double.longBitsToDouble(in.readBits(Double.BYTES)));
      case BYTES, STRING -> Optional.of(in.readBytes());
      case DECIMAL ->
          Optional.of(in.readBytes())
              .filter(bytes -> bytes.length > 0)
              .map(bytes -> new BigDecimal(new BigInteger(bytes), DECIMAL_SCALE));
      case TIMESTAMP -> Optional.of(Instant.EPOCH.plus(in.readLong(), ChronoUnit.MICROS));
    };
  }
}
