package dev.windrow.rewrite;

import static dev.windrow.rewrite.Workbench.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.storage.RandomInput;
import dev.windrow.table.storage.Storage;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On storage whose requests are costly, a rewrite writes the same bytes with few of them. */
class ReadAheadTest {
  private static final Schema TABLE = table("n", "'long'", "a", "'string'", "b", "'string'");

  private final AtomicInteger requests = new AtomicInteger();
  private final Random random = new Random(1);
  private Workbench bench;

  @BeforeEach
  void open(@TempDir Path folder) {
    bench = new Workbench(folder);
    bench.settings.put("hoodie.index.bloom.num_entries", "100");
    bench.settings.put("windrow.rewrite.spill.dir", folder.resolve("spill").toString());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void smallFilesThatFitTakeOneRequestEach(boolean isSorted) throws IOException {
    addInputs(20, 200);

    assertSameAsOnDisk(isSorted);

    assertThat(requests).hasValue(20);
    assertThat(bench.folder.resolve("spill")).doesNotExist();
  }

  /** A file beyond the budget takes two requests for its footer, and one for its rows. */
  @Test
  void mergeOfMoreThanFitsFreesEachFileAsItPasses() throws IOException {
    addInputs(40, 200);
    bench.settings.putAll(
        Map.of("windrow.rewrite.memory", "400KiB", "hoodie.parquet.block.size", "100KiB"));

    assertSameAsOnDisk(false);

    assertThat(requests).hasValueBetween(41, 3 * 40);
    assertThat(bench.folder.resolve("spill")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatIsNeededAtOnceAndDoesNotFitWaitsOnDisk(boolean isSorted) throws IOException {
    addInputs(6, 2_000);
    bench.settings.put("windrow.rewrite.memory", "300KiB");

    assertSameAsOnDisk(isSorted);

    assertThat(requests).hasValue(3 * 6);
    assertThat(bench.folder.resolve("spill")).isEmptyDirectory();
  }

  @Test
  void largeFileComesInPiecesToARewriteAndToAReader() throws IOException {
    bench.writerOptions = options -> options.withRowGroupSize(3L << 20);
    addInputs(1, 120_000);
    long pieces = bench.inputs.get(0).bytes() / (8 << 20) + 1;
    List<GenericRecord> rows = bench.readRecords(TABLE, "in-0.parquet");

    assertSameAsOnDisk(false);
    assertThat(pieces).isGreaterThan(1);
    assertThat(requests.getAndSet(0)).isEqualTo(2 + pieces);

    assertThat(bench.readRecords(TABLE, "in-0.parquet").equals(rows)).isTrue();
    assertThat(requests.get()).isEqualTo(2 + pieces);
  }

  @Test
  void fileThatHasGoneIsNamed() throws IOException {
    addInputs(3, 10);
    Files.delete(bench.folder.resolve("in-1.parquet"));
    bench.storage = costly(bench.storage);

    assertThatThrownBy(() -> bench.rewrite(TABLE))
        .hasMessageContainingAll("in-1.parquet", "no such file");
  }

  private void addInputs(int files, int rows) throws IOException {
    for (int index = 0; index < files; index++) {
      Path file =
          bench.addRows(
              "required int64 n; required binary a (STRING); required binary b (STRING);",
              rows,
              (row, i) ->
                  row.append("n", random.nextLong())
                      .append("a", new UUID(random.nextLong(), i).toString())
                      .append("b", new UUID(i, random.nextLong()).toString()));
      bench.inputs.set(index, new InputFile(bench.inputs.get(index).path(), Files.size(file)));
    }
  }

  private void assertSameAsOnDisk(boolean isSorted) throws IOException {
    String[] order = isSorted ? new String[] {"n"} : new String[0];
    Path expected = Files.move(bench.rewriteToOne(TABLE, order), bench.folder.resolve("expected"));
    bench.storage = costly(bench.storage);

    Path written = bench.rewriteToOne(TABLE, order);

    assertThat(
            isSorted
                ? Judge.rows(written).equals(Judge.rows(expected))
                : Files.mismatch(written, expected) < 0)
        .isTrue();
  }

  /** Counts each whole read and each ranged one as a request. */
  private Storage costly(Storage disk) {
    return (Storage)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Storage.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "supports" -> true;
                  case "parallelRequests" -> 4;
                  case "open" -> counting(disk.open((String) arguments[0]));
                  case "read" -> {
                    requests.incrementAndGet();
                    yield disk.read((String) arguments[0]);
                  }
                  default -> method.invoke(disk, arguments);
                });
  }

  private RandomInput counting(RandomInput file) {
    return new RandomInput() {
      @Override
      public long length() {
        return file.length();
      }

      @Override
      public void readFully(long position, byte[] target, int offset, int length) {
        requests.incrementAndGet();
        file.readFully(position, target, offset, length);
      }

      @Override
      public void close() {
        file.close();
      }
    };
  }
}
