package dev.windrow.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.parquet.avro.AvroSchemaConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that other projects wrote. The tests are skipped where that data is absent. */
class PublicFilesTest {
  private static final Path DATA = Path.of(System.getProperty("windrow.root") + "/../shared/data");

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> filesOfManyWritersKeepTheirValuesThroughMergeAndEverySort()
      throws IOException {
    assumeTrue(Files.isDirectory(DATA));
    List<Path> files;
    try (Stream<Path> listed = Files.list(DATA.resolve("parquet"))) {
      files = listed.filter(file -> file.toString().endsWith(".parquet")).sorted().toList();
    }
    assertThat(files).isNotEmpty();
    return DynamicTest.stream(
        files.stream(), file -> file.getFileName().toString(), this::assertValuesSurvive);
  }

  /** Parquet's Java library cannot read this file. It holds the rows of its twin in LZ4_RAW. */
  @Test
  void lz4PagesWithoutHadoopsFrameAreRead() throws IOException {
    Path bare = DATA.resolve("parquet-refused/non_hadoop_lz4_compressed.parquet");
    assumeTrue(Files.exists(bare));
    Workbench bench = new Workbench(folder);
    bench.populatesMetaFields = false;
    Files.copy(bare, bench.nextInput());

    assertThat(rewritten(bench, recordOf(Judge.footer(bare).getFileMetaData().getSchema(), "row")))
        .isEqualTo(Judge.rows(DATA.resolve("parquet/lz4_raw_compressed.parquet")));
  }

  private void assertValuesSurvive(Path file) throws IOException {
    Workbench bench = new Workbench(Files.createDirectory(folder.resolve(file.getFileName())));
    bench.populatesMetaFields = false;
    Files.copy(file, bench.nextInput());
    Files.copy(file, bench.nextInput());
    Schema table = recordOf(Judge.footer(file).getFileMetaData().getSchema(), "row");
    SelectiveReaderTest.assertSound(bench.storage, "in-0.parquet", bench.shape(table));
    List<Map<String, Object>> twice = new ArrayList<>(Judge.rows(file));
    twice.addAll(Judge.rows(file));
    String[] keys =
        Stream.concat(
                table.getFields().stream()
                    .filter(PublicFilesTest::isPrimitive)
                    .map(Schema.Field::name),
                Stream.of("_hoodie_record_key"))
            .limit(3)
            .toArray(String[]::new);

    assertThat(rewritten(bench, table)).isEqualTo(twice);
    bench.settings.put(
        "hoodie.parquet.page.size", "4KiB"); // Makes small files' pages worth appending.
    assertThat(rewritten(bench, table)).isEqualTo(twice);
    twice.sort(Judge.sparkOrder(keys[0]));
    assertThat(rewritten(bench, table, keys[0])).isEqualTo(twice);
    bench.layout = Layout.HILBERT;
    assertThat(counted(rewritten(bench, table, keys))).isEqualTo(counted(twice));
  }

  private static List<Map<String, Object>> rewritten(Workbench bench, Schema table, String... keys)
      throws IOException {
    Path output = bench.rewriteToOne(table, keys);
    PageJudge.assertIndexesAreTrue(output);
    return Judge.withoutMeta(Judge.rows(output));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cow_v6_nonpartitioned",
        "cow_v8_complexkeygen_hivestyle",
        "cow_v9_txns_simple_meta"
      })
  void aRewrittenHudiFileHasHudisOwnRowsFilterAndKeyRange(String name) throws IOException {
    assumeTrue(Files.isDirectory(DATA));
    Workbench bench = new Workbench(folder);
    Path original = bench.nextInput();
    try (ZipFile zip = new ZipFile(DATA.resolve("hudi-tables/" + name + ".zip").toFile())) {
      ZipEntry baseFile =
          zip.stream()
              .filter(entry -> entry.getName().matches("[^.]*\\.parquet"))
              .findFirst()
              .orElseThrow();
      Files.copy(zip.getInputStream(baseFile), original);
    }

    Path rewritten =
        bench.rewriteToOne(recordOf(Judge.footer(original).getFileMetaData().getSchema(), "row"));

    assertThat(Judge.withoutMeta(Judge.rows(rewritten)))
        .isEqualTo(Judge.withoutMeta(Judge.rows(original)));
    for (String key :
        List.of(
            "org.apache.hudi.bloomfilter",
            "hoodie_bloom_filter_type_code",
            "hoodie_min_record_key",
            "hoodie_max_record_key")) {
      assertThat(Judge.footerEntries(rewritten).get(key))
          .isNotNull()
          .isEqualTo(Judge.footerEntries(original).get(key));
    }
  }

  private static Map<String, Long> counted(List<Map<String, Object>> rows) {
    return rows.stream().collect(Collectors.groupingBy(Object::toString, Collectors.counting()));
  }

  private static boolean isPrimitive(Schema.Field field) {
    return !Set.of(Schema.Type.RECORD, Schema.Type.ARRAY, Schema.Type.MAP)
        .contains(field.schema().getTypes().get(1).getType());
  }

  /** The schema that Spark would give a table of this file, with every field nullable. */
  private static Schema recordOf(GroupType group, String name) {
    return Schema.createRecord(
        name,
        null,
        null,
        false,
        group.getFields().stream()
            .map(
                field ->
                    new Schema.Field(
                        field.getName(), nullable(field, name + "_" + field.getName())))
            .toList());
  }

  private static Schema nullable(Type type, String name) {
    return Schema.createUnion(Schema.create(Schema.Type.NULL), typeOf(type, name));
  }

  private static Schema typeOf(Type type, String name) {
    LogicalTypeAnnotation label = type.getLogicalTypeAnnotation();
    if (label instanceof ListLogicalTypeAnnotation) {
      Type entry = type.asGroupType().getType(0);
      return Schema.createArray(
          nullable(Judge.isBareElement(entry) ? entry : entry.asGroupType().getType(0), name));
    }
    if (label instanceof MapLogicalTypeAnnotation) {
      return Schema.createMap(
          nullable(type.asGroupType().getType(0).asGroupType().getType(1), name));
    }
    if (!type.isPrimitive()) {
      return recordOf(type.asGroupType(), name);
    }
    if (label instanceof DecimalLogicalTypeAnnotation decimal) {
      return LogicalTypes.decimal(decimal.getPrecision(), decimal.getScale())
          .addToSchema(Schema.createFixed(name, null, null, 16));
    }
    PrimitiveType primitive = type.asPrimitiveType();
    if (primitive.getPrimitiveTypeName() == PrimitiveTypeName.INT96) {
      return LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
    }
    Type alone =
        Types.required(primitive.getPrimitiveTypeName())
            .length(primitive.getTypeLength())
            .as(label)
            .named(name);
    return new AvroSchemaConverter(Judge.HADOOP)
        .convert(new MessageType("m", alone))
        .getFields()
        .get(0)
        .schema();
  }
}
