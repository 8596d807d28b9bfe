package dev.windrow.connectors.hive;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;

/**
 * A Thrift struct by the ids of its fields, with the few types that the metastore's locks use.
 * Hive's own generated classes would clash with those of a program that embeds Windrow beside
 * Spark.
 */
record ThriftStruct(Map<Integer, Object> fields) {
  private static final int MOST_DEPTH = 16;

  /** A struct whose only field is the first. */
  static ThriftStruct of(Object first) {
    return new ThriftStruct(Map.of(1, first));
  }

  long number(int id) {
    return fields.get(id) instanceof Number number ? number.longValue() : 0;
  }

  String text(int id) {
    return fields.get(id) instanceof String text ? text : "";
  }

  Optional<ThriftStruct> struct(int id) {
    return fields.get(id) instanceof ThriftStruct inner ? Optional.of(inner) : Optional.empty();
  }

  List<ThriftStruct> structs(int id) {
    return fields.get(id) instanceof List<?> list
        ? list.stream().map(ThriftStruct.class::cast).toList()
        : List.of();
  }

  void writeTo(TProtocol out) throws TException {
    out.writeStructBegin(new TStruct(""));
    for (int id : new TreeSet<>(fields.keySet())) {
      Object value = fields.get(id);
      if (value instanceof Integer number) {
        out.writeFieldBegin(new TField("", TType.I32, (short) id));
        out.writeI32(number);
      } else if (value instanceof Long number) {
        out.writeFieldBegin(new TField("", TType.I64, (short) id));
        out.writeI64(number);
      } else if (value instanceof String text) {
        out.writeFieldBegin(new TField("", TType.STRING, (short) id));
        out.writeString(text);
      } else if (value instanceof ThriftStruct inner) {
        out.writeFieldBegin(new TField("", TType.STRUCT, (short) id));
        inner.writeTo(out);
      } else {
        out.writeFieldBegin(new TField("", TType.LIST, (short) id));
        out.writeListBegin(new TList(TType.STRUCT, structs(id).size()));
        for (ThriftStruct element : structs(id)) {
          element.writeTo(out);
        }
        out.writeListEnd();
      }
      out.writeFieldEnd();
    }
    out.writeFieldStop();
    out.writeStructEnd();
  }

  static ThriftStruct readFrom(TProtocol in) throws TException {
    return readFrom(in, MOST_DEPTH);
  }

  private static ThriftStruct readFrom(TProtocol in, int depthLeft) throws TException {
    if (depthLeft == 0) {
      throw new TException("its answer is nested more than " + MOST_DEPTH + " deep");
    }
    Map<Integer, Object> fields = new HashMap<>();
    in.readStructBegin();
    for (TField field = in.readFieldBegin();
        field.type != TType.STOP;
        field = in.readFieldBegin()) {
      int id = field.id;
      switch (field.type) {
        case TType.I32 -> fields.put(id, in.readI32());
        case TType.I64 -> fields.put(id, in.readI64());
        case TType.STRING -> fields.put(id, in.readString());
        case TType.STRUCT -> fields.put(id, readFrom(in, depthLeft - 1));
        case TType.LIST -> fields.put(id, readStructs(in, depthLeft - 1));
        default -> TProtocolUtil.skip(in, field.type, depthLeft);
      }
      in.readFieldEnd();
    }
    in.readStructEnd();
    return new ThriftStruct(fields);
  }

  /** A list of anything else counts as empty. */
  private static List<ThriftStruct> readStructs(TProtocol in, int depthLeft) throws TException {
    List<ThriftStruct> structs = new ArrayList<>();
    TList list = in.readListBegin();
    for (int index = 0; index < list.size; index++) {
      if (list.elemType == TType.STRUCT) {
        structs.add(readFrom(in, depthLeft));
      } else {
        TProtocolUtil.skip(in, list.elemType, depthLeft);
      }
    }
    in.readListEnd();
    return structs;
  }
}
