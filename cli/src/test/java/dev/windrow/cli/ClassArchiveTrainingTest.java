package dev.windrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher hides a failed training, and every start is then a second slower. */
class ClassArchiveTrainingTest {
  @Test
  @Tag("slow")
  void everyStepSucceedsAndAMetadataTableIsUpdated(@TempDir Path folder) throws Exception {
    Path table = folder.resolve("table");

    assertThat(ClassArchiveTraining.train(table.toString())).isZero();

    try (Stream<Path> instants = Files.list(table.resolve(".hoodie/metadata/.hoodie/timeline"))) {
      assertThat(instants.map(file -> file.getFileName().toString()))
          .filteredOn(name -> name.matches("2\\d+_\\d+\\.deltacommit"))
          .hasSize(3);
    }
  }
}
