package dev.windrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.client.Operation;
import dev.windrow.client.TableSpec;
import dev.windrow.embedded.EmbeddedClient;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonLinesTest {
  private static final Schema SCHEMA =
      SchemaBuilder.record("row")
          .fields()
          .requiredInt("id")
          .optionalString("text")
          .optionalDouble("share")
          .name("nothing")
          .type()
          .nullType()
          .nullDefault()
          .endRecord();

  @Test
  void linesThatManyThreadsFormatComeWholeAndInOrder(@TempDir Path folder) {
    List<String> texts = Arrays.asList(null, "\"a\"\n\\", "é😀", "");
    List<String> printed =
        List.of(
            "null,\"share\":null",
            "\"\\\"a\\\"\\n\\\\\",\"share\":\"NaN\"",
            "\"é😀\",\"share\":1.0E-5",
            "\"\",\"share\":-0.0");
    List<Double> shares = Arrays.asList(null, Double.NaN, 1e-5, -0.0);
    EmbeddedClient.create(folder.toString(), TableSpec.of(SCHEMA, "id"), Map.of())
        .write(
            Operation.BULK_INSERT,
            IntStream.range(0, 100_000)
                .mapToObj(
                    id ->
                        new GenericRecordBuilder(SCHEMA)
                            .set("id", id)
                            .set("text", texts.get(id % 4))
                            .set("share", shares.get(id % 4))
                            .build())
                .toList());

    Invocation read =
        Invocation.of("read", folder, "--format", "jsonl", "--set", "windrow.rewrite.threads=3");

    assertThat(read.out().lines().toList())
        .as(read.err())
        .isEqualTo(
            IntStream.range(0, 100_000)
                .mapToObj(
                    id ->
                        "{\"id\":" + id + ",\"text\":" + printed.get(id % 4) + ",\"nothing\":null}")
                .toList());
  }
}
