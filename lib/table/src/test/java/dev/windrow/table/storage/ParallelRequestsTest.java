package dev.windrow.table.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.failure.TransientException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParallelRequestsTest {
  private static final List<Integer> ITEMS = IntStream.range(0, 12).boxed().toList();

  @Test
  void asManyRunAtOnceAsTheLimitSaysAndAnswersKeepTheirOrder() {
    Phaser together = new Phaser(4);
    Set<Thread> threads = ConcurrentHashMap.newKeySet();

    List<Integer> answers =
        new ParallelRequests(4)
            .map(
                ITEMS,
                item -> {
                  threads.add(Thread.currentThread());
                  together.arriveAndAwaitAdvance();
                  return item;
                });

    assertThat(answers).isEqualTo(ITEMS);
    assertThat(threads).hasSize(4).contains(Thread.currentThread());
  }

  @Test
  void failureOnAnotherThreadIsThrownAsItWas() {
    Phaser together = new Phaser(2);
    Thread caller = Thread.currentThread();
    RuntimeException failure = new TransientException("No reply.");

    assertThatThrownBy(
            () ->
                new ParallelRequests(2)
                    .forEach(
                        List.of(1, 2),
                        item -> {
                          together.arriveAndAwaitAdvance();
                          if (!Thread.currentThread().equals(caller)) {
                            throw failure;
                          }
                        }))
        .isSameAs(failure);
  }
}
