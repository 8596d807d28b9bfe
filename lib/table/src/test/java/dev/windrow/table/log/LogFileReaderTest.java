package dev.windrow.table.log;

import static dev.windrow.table.log.LogBytes.block;
import static dev.windrow.table.log.LogBytes.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFileReaderTest {
  @TempDir Path folder;

  @Test
  void blocksComeInOrderWithHeaderAndContent() throws IOException {
    assertThat(read(join(text("a", "first"), text("b", "")))).containsExactly("a=first", "b=");
  }

  @Test
  void lastBlockIsLeftOutWhereverItIsTorn() throws IOException {
    byte[] last = text("b", "second");
    for (int kept = 0; kept < last.length; kept++) {
      assertThat(read(join(text("a", "first"), Arrays.copyOf(last, kept))))
          .containsExactly("a=first");
    }
  }

  @Test
  void tornBlockBeforeAWholeOneIsDamage() throws IOException {
    byte[] torn = Arrays.copyOf(text("a", "x".repeat(500)), 40);

    assertThatThrownBy(() -> read(join(torn, text("b", "second"))))
        .isInstanceOf(WindrowException.class)
        .hasMessageContainingAll("byte 0", folder.resolve("log").toString());
  }

  @Test
  void lengthsThatDisagreeAreDamage() throws IOException {
    byte[] first = text("a", "first");
    byte[] file = join(first, text("b", "second"));
    file[file.length - 1]++;

    assertThatThrownBy(() -> read(file))
        .hasMessageContainingAll("byte " + first.length, "lengths disagree");
  }

  @Test
  void otherKindOfFileIsDamage() {
    assertThatThrownBy(() -> read("PAR1".getBytes(UTF_8))).hasMessageContaining("no block starts");
  }

  private static byte[] text(String schema, String content) throws IOException {
    return block(schema, content.getBytes(UTF_8));
  }

  private List<String> read(byte[] file) throws IOException {
    Files.write(folder.resolve("log"), file);
    List<String> blocks = new ArrayList<>();
    try (LogFileReader log = new LogFileReader(new LocalStorage(folder), "log")) {
      for (Optional<LogBlock> block = log.next(); block.isPresent(); block = log.next()) {
        blocks.add(
            block.get().header(LogBlock.Header.SCHEMA).orElseThrow()
                + "="
                + new String(block.get().readContent(), UTF_8));
      }
    }
    return blocks;
  }
}
