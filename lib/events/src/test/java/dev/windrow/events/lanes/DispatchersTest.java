package dev.windrow.events.lanes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.RewriteTask;
import dev.windrow.events.Service;
import dev.windrow.events.TableFailure;
import dev.windrow.events.TableMessage;
import dev.windrow.table.Platform;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.timeline.InstantTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class DispatchersTest {
  private static final Settings SETTINGS =
      Settings.of(Map.of("windrow.hang.after", "250ms", "windrow.table.roots", "s3a://in"));
  private static final TableRoots ROOTS = TableRoots.of(SETTINGS, List.of());

  private final Semaphore storage = new Semaphore(0);
  private final List<String> handled = new CopyOnWriteArrayList<>();
  private final List<String> setAside = new CopyOnWriteArrayList<>();

  private final Service core =
      message -> {
        if (message.table().contains("hanging")) {
          storage.acquireUninterruptibly();
        } else if (message.table().contains("faulty")) {
          throw new StackOverflowError();
        }
        handled.add(message.table());
      };

  private Dispatcher dispatcher(String kind) {
    return kind.equals("tasks")
        ? new TaskDispatcher("test", SETTINGS, ROOTS, messages -> {}, outbox -> core)
        : new TableDispatcher<>(
            "test", SETTINGS, ROOTS, table -> core, (own, t) -> Optional.empty());
  }

  private void deliver(Dispatcher dispatcher, String table) {
    dispatcher.take(
        new Delivery(
            new RewriteTask(table, new InstantTime("1"), 0, 1), reason -> setAside.add(table)));
  }

  private static void runUntil(Dispatcher dispatcher, BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      dispatcher.runDueWork();
      Platform.system().sleep(Duration.ofMillis(10));
    }
  }

  @ParameterizedTest
  @CsvSource({"tables, 9", "tasks, 1"})
  void hangingTablesAreReportedHoldUpNoOtherAndGoOnWhenTheirStorageAnswers(String kind, int count) {
    try (Dispatcher dispatcher = dispatcher(kind)) {
      IntStream.range(0, count).forEach(table -> deliver(dispatcher, "s3a://in/hanging" + table));
      dispatcher.runDueWork();
      deliver(dispatcher, "s3a://in/good");

      runUntil(
          dispatcher,
          () -> !handled.isEmpty() && dispatcher.tableFailure("s3a://in/hanging0").isPresent());
      assertThat(handled).containsExactly("s3a://in/good");

      storage.release(count);
      runUntil(
          dispatcher,
          () ->
              handled.size() == count + 1
                  && dispatcher.tableFailure("s3a://in/hanging0").isEmpty());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tables", "tasks"})
  void messageOutsideTheRootsOrThatBreaksItsCoreIsSetAside(String kind) {
    try (Dispatcher dispatcher = dispatcher(kind)) {
      List.of("s3a://out/t", "s3a://in/faulty", "s3a://in/good")
          .forEach(table -> deliver(dispatcher, table));

      runUntil(dispatcher, () -> handled.size() + setAside.size() == 3);

      assertThat(handled).containsExactly("s3a://in/good");
    }
  }

  @Test
  void idleLaneTakesNoTurnAndAReleasedOneIsForgotten() {
    AtomicInteger made = new AtomicInteger();
    AtomicInteger asked = new AtomicInteger();
    AtomicInteger turns = new AtomicInteger();
    Service dueOnce =
        new Service() {
          @Override
          public void handle(TableMessage message) {}

          @Override
          public boolean hasDueWork() {
            return asked.incrementAndGet() == 2;
          }

          @Override
          public void runDueWork() {
            turns.incrementAndGet();
          }
        };
    try (TableDispatcher<Service> dispatcher =
        new TableDispatcher<>(
            "test",
            SETTINGS,
            ROOTS,
            table -> {
              made.incrementAndGet();
              return dueOnce;
            },
            (own, t) -> Optional.of(new TableFailure(true, Instant.EPOCH, true)))) {
      dispatcher.open("s3a://in/t");
      runUntil(dispatcher, () -> asked.get() > 2);
      assertThat(turns).hasValue(1);

      dispatcher.release("s3a://in/t");
      runUntil(dispatcher, () -> dispatcher.tableFailure("s3a://in/t").isEmpty());
      dispatcher.open("s3a://in/t");

      assertThat(made).hasValue(2);
    }
  }
}
