package dev.windrow.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.Table;
import dev.windrow.table.TableVersion;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitTurnTest {
  @TempDir Path folder;

  @Test
  void workerThatAsksAgainWaitsBehindOneThatAskedMeanwhile() {
    Table table = new TestTable(folder, TableVersion.NINE).open();
    CommitTurn quick = new CommitTurn(table);
    table.platform().sleep(Duration.ofMillis(2));
    try (CommitTurn slow = new CommitTurn(table)) {
      assertThat(quick.isFirst()).isTrue();
      assertThat(slow.isFirst()).isFalse();
      quick.close();
      table.platform().sleep(Duration.ofMillis(2));
      try (CommitTurn again = new CommitTurn(table)) {
        assertThat(again.isFirst()).isFalse();
        assertThat(slow.isFirst()).isTrue();
      }
    }
    assertThat(table.storage().list(CommitTurn.FOLDER)).isEmpty();
  }

  @Test
  void ticketOfADeadWorkerIsDeleted() throws IOException {
    Table table = new TestTable(folder, TableVersion.NINE).open();
    String dead = CommitTurn.FOLDER + "/1000-dead";
    table.storage().createIfAbsent(dead, new byte[0]);
    Files.setLastModifiedTime(
        folder.resolve(dead), FileTime.from(table.platform().now().minusSeconds(60)));
    try (CommitTurn turn = new CommitTurn(table)) {
      assertThat(turn.isFirst()).isTrue();
    }
    assertThat(table.storage().list(CommitTurn.FOLDER)).isEmpty();
  }
}
