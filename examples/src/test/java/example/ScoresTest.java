package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.spi.SLF4JServiceProvider;

class ScoresTest {
  @Test
  void itClustersOnceAndReadsOnlyTheChanges(@TempDir Path table) throws IOException {
    List<String> changes = new ArrayList<>();

    Scores.run(table.toString(), row -> changes.add(row.get("player") + " " + row.get("points")));

    assertEquals(List.of("bo 12", "cy 3"), changes.stream().sorted().toList());
    try (Stream<Path> timeline = Files.list(table.resolve(".hoodie/timeline"))) {
      assertEquals(1, timeline.filter(file -> file.toString().endsWith(".replacecommit")).count());
    }
  }

  @Test
  void theOnlyLoggingBackendIsTheProgramsOwn() {
    assertEquals(
        List.of("SimpleServiceProvider"),
        ServiceLoader.load(SLF4JServiceProvider.class).stream()
            .map(provider -> provider.type().getSimpleName())
            .toList());
  }
}
