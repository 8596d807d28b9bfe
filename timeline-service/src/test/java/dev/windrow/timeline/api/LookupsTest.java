package dev.windrow.timeline.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LookupsTest {
  private record Reply(String text) {}

  @Test
  void tableThatHangsHoldsFewThreadsAndNoOtherTable() {
    Duration patience = Duration.ofMinutes(1);
    CompletableFuture<Reply> storage = new CompletableFuture<>();
    try (Lookups lookups = new Lookups()) {
      CompletableFuture<Record> first = lookups.ask("hung", "files", storage::join);
      assertThat(lookups.ask("hung", "files", storage::join)).isSameAs(first);
      assertThat(Lookups.await(first, Duration.ZERO)).isEmpty();
      IntStream.range(1, 16)
          .forEach(
              page -> assertThat(lookups.ask("hung", "page " + page, storage::join)).isNotDone());
      assertThatThrownBy(
              () -> Lookups.await(lookups.ask("hung", "one more", storage::join), patience))
          .hasMessageContaining("too many requests");
      assertThat(Lookups.await(lookups.ask("sound", "files", () -> new Reply("now")), patience))
          .contains(new Reply("now"));

      storage.complete(new Reply("late"));
      assertThat(Lookups.await(first, patience)).contains(new Reply("late"));
      assertThat(Lookups.await(lookups.ask("hung", "files", () -> new Reply("anew")), patience))
          .contains(new Reply("anew"));
    }
  }
}
