package dev.windrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactCommandTest {
  @TempDir Path folder;
  private Path table;

  @BeforeEach
  void writeAndUpdate() throws IOException {
    table = folder.resolve("t");
    Path rows =
        Files.writeString(folder.resolve("rows.jsonl"), "{\"id\":1,\"n\":1}\n{\"id\":2,\"n\":1}\n");
    assertThat(run("create", "--like", rows, "--key", "id", "--type", "mor").status()).isZero();
    assertThat(run("write", rows).status()).isZero();
    assertThat(run("write", Files.writeString(rows, "{\"id\":2,\"n\":2}\n")).status()).isZero();
  }

  private Invocation run(String command, Object... arguments) {
    List<Object> words = new ArrayList<>(List.of(command, table));
    words.addAll(List.of(arguments));
    TestTable.QUICK.forEach((key, value) -> words.addAll(List.of("--set", key + "=" + value)));
    return Invocation.of(words.toArray());
  }

  @Test
  void dryRunSaysWhatTheRunThenDoes() {
    assertThat(run("compact", "--dry-run").out()).contains("Would merge 1 log file of 1 slice");
    assertThat(run("compact", "--logs-only").out())
        .contains("Nothing to compact", "below hoodie.log.compaction.blocks.threshold");
    assertThat(run("doctor").out()).contains("hoodie.compact.inline=false", "2 of 5 deltacommits");

    JsonNode result = run("compact", "--json").json();

    assertThat(result.at("/before/logFiles").asInt()).isEqualTo(1);
    assertThat(result.at("/after/logFiles").asInt()).isZero();
    assertThat(result.at("/plans/0/rows").asInt()).isEqualTo(2);
    assertThat(run("compact").out()).contains("Nothing to compact");
  }

  @Test
  void damagedSliceIsNamedWithItsRemedyAndTheTimelineShowsThatItWasDropped() throws IOException {
    Path rows = folder.resolve("more.jsonl");
    run("write", Files.writeString(rows, "{\"id\":3,\"n\":1}\n"), "--op", "bulk-insert");
    run("write", Files.writeString(rows, "{\"id\":3,\"n\":2}\n"));
    Path victim;
    try (Stream<Path> files = Files.list(table)) {
      victim = files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
    }
    byte[] bytes = Files.readAllBytes(victim);
    Arrays.fill(bytes, 4, 200, (byte) 0xff);
    Files.write(victim, bytes);

    Invocation compact = run("compact");

    assertThat(compact.status()).isEqualTo(1);
    assertThat(compact.out()).contains("1 new base file");
    assertThat(compact.err()).contains(victim.getFileName().toString(), "Restore that file");
    assertThat(run("timeline").out())
        .contains("1 of 2 groups committed, 1 dropped, 0 bytes wasted");
    assertThat(run("timeline", "--json").json().findValues("failed"))
        .map(JsonNode::asInt)
        .containsExactly(1);
  }

  @Test
  void unknownTriggerIsWrongUsage() {
    run("compact", "--set", "hoodie.compact.inline.trigger.strategy=NUM_IO_ERROR")
        .assertOneMessage(2, "Hudi has no such trigger", "TIME_ELAPSED");
  }

  @Tag("slow")
  @Test
  void servicesCompactThroughKafkaAndThenAreIdle() {
    Invocation services =
        Invocation.of(
            "run",
            "--table",
            table,
            "--until-idle",
            "--set",
            "hoodie.compact.inline.max.delta.commits=2");

    assertThat(services.status()).as(services.err()).isZero();
    assertThat(run("timeline").out()).contains("COMPACT");
    assertThat(run("compact", "--dry-run").out()).contains("Nothing to compact");
  }

  @Tag("slow")
  @Test
  void servicesSayThatTheyMergedLogs() throws IOException {
    run("write", Files.writeString(folder.resolve("more.jsonl"), "{\"id\":2,\"n\":3}\n"));

    Invocation services =
        Invocation.of(
            "run",
            "--table",
            table,
            "--until-idle",
            "--set",
            "windrow.services=log-compact",
            "--set",
            "hoodie.log.compaction.blocks.threshold=2",
            "--set",
            "hoodie.compact.inline.max.delta.commits=2");

    assertThat(services.out())
        .contains("merged the logs of 1 slice")
        .doesNotContain("Nothing to do");
  }
}
