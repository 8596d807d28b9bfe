package dev.windrow.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RequestPoolTest {
  private record Reply(String text) {}

  @Test
  void tableThatHangsHoldsFewThreadsAndNoOtherTable() {
    Duration patience = Duration.ofMinutes(1);
    CompletableFuture<Reply> storage = new CompletableFuture<>();
    try (RequestPool requests = new RequestPool()) {
      CompletableFuture<Record> first = requests.submit("hung", "files", storage::join);
      assertThat(requests.submit("hung", "files", storage::join)).isSameAs(first);
      assertThat(RequestPool.await(first, Duration.ZERO)).isEmpty();
      IntStream.range(1, 16)
          .forEach(
              page ->
                  assertThat(requests.submit("hung", "page " + page, storage::join)).isNotDone());
      assertThatThrownBy(
              () -> RequestPool.await(requests.submit("hung", "one more", storage::join), patience))
          .hasMessageContaining("too many requests");
      assertThat(
              RequestPool.await(
                  requests.submit("sound", "files", () -> new Reply("now")), patience))
          .contains(new Reply("now"));

      storage.complete(new Reply("late"));
      assertThat(RequestPool.await(first, patience)).contains(new Reply("late"));
      assertThat(
              RequestPool.await(
                  requests.submit("hung", "files", () -> new Reply("anew")), patience))
          .contains(new Reply("anew"));
    }
  }

  @Test
  void requestAfterAChangeIsNotAnsweredByOneFromBeforeIt() {
    CompletableFuture<Reply> slow = new CompletableFuture<>();
    try (RequestPool requests = new RequestPool()) {
      CompletableFuture<Record> before = requests.submit("changed", "pause", slow::join);
      CompletableFuture<Record> other = requests.submit("other", "pause", slow::join);
      requests.noteChange("changed");
      CompletableFuture<Record> after =
          requests.submit("changed", "pause", () -> new Reply("after"));
      assertThat(requests.submit("other", "pause", slow::join)).isSameAs(other);

      slow.complete(new Reply("before"));
      assertThat(before.join()).isEqualTo(new Reply("before"));
      assertThat(after.join()).isEqualTo(new Reply("after"));
    }
  }
}
