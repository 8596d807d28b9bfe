package dev.windrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowCommandsTest {
  @TempDir Path folder;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private static String succeed(Object... arguments) {
    Invocation run = Invocation.of(arguments);
    assertThat(run.status()).as(run.err()).isZero();
    return run.out();
  }

  private Path tableOfTwoRows() throws IOException {
    Path table = folder.resolve("t");
    Path rows = file("a.csv", "ID,city,n\n1,oslo,5\n2,rome,6\n");
    assertThat(
            new Schema.Parser()
                .parse(
                    succeed(
                        "create", table, "--like", rows, "--key", "id", "--partition-by", "city"))
                .getFields())
        .hasSize(3);
    assertThat(succeed("write", table, rows, "--op", "bulk-insert").strip()).matches("\\d{17}");
    return table;
  }

  @Test
  void checkpointFileGivesEachChangeOnceAndBadInputCommitsNothing() throws IOException {
    Path table = tableOfTwoRows();
    Object[] poll = {
      "read",
      table,
      "--checkpoint-file",
      folder.resolve("mark"),
      "--format",
      "csv",
      "--columns",
      "n,ID"
    };
    assertThat(succeed(poll).lines()).containsExactlyInAnyOrder("n,ID", "5,1", "6,2");
    Path good = file("b.jsonl", "{\"id\":2,\"city\":\"rome\",\"n\":70}");
    Invocation.of("write", table, good, file("c.csv", "id,city,n\n3,oslo,x\n"))
        .assertOneMessage(1, "c.csv, line 2, column n: 'x'");
    assertThat(succeed(poll)).isEqualTo("n,ID\n");

    succeed("write", table, good);
    Writer full = Writer.nullWriter();
    full.close();
    String before = Files.readString(folder.resolve("mark"));
    Windrow.execute(
        Stream.of(poll).map(Object::toString).toArray(String[]::new),
        new PrintWriter(full),
        new PrintWriter(new StringWriter()));
    assertThat(folder.resolve("mark")).content().isEqualTo(before);

    Invocation changes = Invocation.of(poll);
    assertThat(changes.out()).isEqualTo("n,ID\n70,2\n");
    assertThat(changes.err().strip())
        .isEqualTo("Next checkpoint: " + Files.readString(folder.resolve("mark")).strip());
    assertThat(succeed("read", table, "--partition", "rome"))
        .isEqualTo("ID  city   n\n 2  rome  70\n");
    succeed("write", table, file("d.csv", "id\n2\n"), "--op", "delete");
    assertThat(succeed("read", table, "--format", "jsonl"))
        .isEqualTo("{\"ID\":1,\"city\":\"oslo\",\"n\":5}\n");
  }

  @Test
  void wrongUsageIsStatusTwo() {
    assertThat(Invocation.of("create", folder, "--key", "id").status()).isEqualTo(2);
    assertThat(Invocation.of("write", folder, "a", "--op", "merge").err())
        .contains("'merge' is not upsert");
    assertThat(Invocation.of("read", folder, "--until", "0").status()).isEqualTo(2);
    Invocation.of("create", folder, "--key", "id", "--like", "absent.csv")
        .assertOneMessage(1, "absent.csv: there is no such file");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void csvAndJsonLinesWriteBackToTheSameRows() throws IOException {
    Path schema =
        file(
            "s.avsc",
            """
            {"type":"record","name":"r","fields":[{"name":"id","type":"int"},{"name":"s","type":["null","string"]},
             {"name":"x","type":["null","double"]},{"name":"f","type":["float","null"]},{"name":"b","type":["null","bytes"]},
             {"name":"d","type":["null",{"type":"bytes","logicalType":"decimal","precision":30,"scale":3}]},
             {"name":"at","type":["null",{"type":"long","logicalType":"timestamp-millis"}]},
             {"name":"t","type":["null",{"type":"long","logicalType":"time-micros"}]},
             {"name":"m","type":["null",{"type":"map","values":{"type":"array","items":["null","string"]}}]}]}\
            """);
    StringBuilder rows =
        new StringBuilder(
            """
            {"id":-1,"s":null,"x":"NaN","f":1.1,"b":"","d":-123456789012345678901234567.890,"at":"1969-12-31T23:59:59.999000Z","t":"09:30:00.000001","m":{"a,\\"":[null,""],"b":[]}}
            {"id":-2,"s":"007","x":-0.0,"f":"-Infinity","b":"+/8=","d":1.234,"at":"+10000-01-01T00:00:00.000000Z","t":null,"m":{}}
            """);
    int id = 0;
    for (String text :
        List.of(
            "",
            " ",
            " a ",
            "NULL",
            "=1+1",
            "'=1",
            "-5",
            "@x",
            "a;=b",
            "\\ta",
            "a\\r\\nb",
            "\\\"",
            "#",
            "é'")) {
      rows.append(
          "{\"id\":%d,\"s\":\"%s\",\"x\":1.0E-300,\"f\":null,\"b\":null,\"d\":null,\"at\":null,\"t\":null,\"m\":null}\n"
              .formatted(id++, text));
    }
    Path input = file("rows.jsonl", rows.toString());
    for (String copy : List.of("first", "second")) {
      Path table = folder.resolve(copy);
      succeed("create", table, "--schema", schema, "--key", "id");
      succeed("write", table, input);
      assertThat(succeed("read", table, "--format", "jsonl").lines())
          .containsExactlyInAnyOrderElementsOf(rows.toString().lines().toList());
      input = file("rows.csv", succeed("read", table, "--format", "csv"));
    }
    assertThat(input).content(UTF_8).contains(",'=1+1,", ",''=1,", ",-5,", ",'@x,", ",\"a;=b\",");
  }

  @Test
  void theReadOptimizedViewLacksWhatIsInLogs() throws IOException {
    Path table = folder.resolve("t");
    Path rows = file("a.csv", "id,n\n1,5\n");
    succeed("create", table, "--like", rows, "--key", "id", "--type", "mor");
    succeed("write", table, rows);
    succeed("write", table, file("b.csv", "id,n\n1,6\n"));

    assertThat(succeed("read", table, "--format", "csv")).isEqualTo("id,n\n1,6\n");
    assertThat(succeed("read", table, "--format", "csv", "--view", "read-optimized"))
        .isEqualTo("id,n\n1,5\n");
    assertThat(Invocation.of("read", table, "--view", "read_optimized", "--since", "0").status())
        .isEqualTo(2);
  }
}
