package dev.windrow.services.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.settings.Settings;
import dev.windrow.testkit.TestClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanAdmissionTest {
  private static final long GIB = 1L << 30;

  private final TestClock clock = new TestClock();
  private final Map<String, PlanAdmission.Ticket> tickets = new LinkedHashMap<>();
  private final Map<String, Need> needs = new HashMap<>();
  private final List<String> begun = new ArrayList<>();
  private PlanAdmission admission;

  private void limit(int plans, String bytes) {
    admission =
        new PlanAdmission(
            Settings.of(
                Map.of("windrow.lake.max.plans", "" + plans, "windrow.lake.max.bytes", bytes)),
            clock);
  }

  private void ask(String table, long files, long bytes) {
    needs.put(table, new Need(files, bytes));
    visit(table);
  }

  /** A table whose name ends with a mark has ten times the priority. */
  private void visit(String table) {
    PlanAdmission.Ticket ticket = tickets.computeIfAbsent(table, first -> admission.newTicket());
    Need need = needs.get(table);
    if (need != null
        && ticket.request(
            need, Settings.of(Map.of("windrow.lake.priority", table.endsWith("!") ? "10" : "1")))) {
      begun.add(table);
      needs.remove(table);
      ticket.settle(OptionalLong.of(need.bytes()));
    } else {
      ticket.settle(OptionalLong.empty());
    }
  }

  private void finish(String table) {
    tickets.get(table).settle(OptionalLong.empty());
    wake();
  }

  private void wake() {
    List.copyOf(needs.keySet()).stream()
        .filter(table -> tickets.get(table).wantsVisit())
        .forEach(this::visit);
  }

  private void finishAll() {
    for (int index = 0; index < begun.size(); index++) {
      finish(begun.get(index));
    }
  }

  @Test
  void mostGainForEachByteGoesFirstTimesThePriority() {
    limit(1, "100GiB");
    ask("first", 1, GIB);
    ask("poor", 10, 10 * GIB);
    ask("rich", 100, GIB);
    ask("middling", 10, GIB);
    ask("urgent!", 5, GIB);
    assertThat(begun).containsExactly("first");

    finishAll();

    assertThat(begun).containsExactly("first", "rich", "urgent!", "middling", "poor");
  }

  @Test
  void poorTableOvertakesAStreamOfRichOnesOnceItsNeedHasDoubledOftenEnough() {
    limit(1, "100GiB");
    ask("rich0", 1000, GIB);
    ask("poor", 1, GIB);

    for (int minute = 1; !begun.contains("poor") && minute < 60; minute++) {
      clock.pass(Duration.ofMinutes(1));
      ask("rich" + minute, 1000, GIB);
      finish("rich" + (minute - 1));
    }

    // A thousand is ten doublings, of two minutes each.
    assertThat(begun.indexOf("poor")).isEqualTo(20);
  }

  @Test
  void hugeTablesLeaveRoomForSmallOnesAndAreNotStarvedByOtherLargeOnes() {
    limit(4, "16GiB");
    ask("large", 10, 8 * GIB);
    ask("huge", 10_000, 500 * GIB);
    ask("lesser", 1, 2 * GIB);
    ask("small", 1, 1 << 20);
    assertThat(begun).containsExactly("large", "small");

    finish("large");
    ask("another small", 1, 1 << 20);

    assertThat(begun).containsExactly("large", "small", "huge", "another small");
  }

  @Test
  void placeOfATableThatHangsGoesToAnother() {
    limit(1, "1GiB");
    ask("hanging", 1, 1);
    clock.pass(Duration.ofHours(1));
    assertThat(tickets.get("hanging").wantsVisit()).isFalse();

    ask("other", 1, 1);
    clock.pass(Duration.ofSeconds(10));
    wake();
    assertThat(begun).containsExactly("hanging");
    assertThat(tickets.get("hanging").wantsVisit()).isTrue();

    clock.pass(Duration.ofMinutes(2));
    wake();
    assertThat(begun).containsExactly("hanging", "other");
  }

  @Test
  void tableWhoseWorkIsNoLongerDueLeavesTheQueue() {
    limit(1, "1GiB");
    ask("first", 1, 1);
    ask("paused", 9, 1);
    ask("last", 1, 1);

    needs.remove("paused");
    visit("paused");
    finish("first");

    assertThat(begun).containsExactly("first", "last");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void limitsHoldAndEveryTableIsReached(int seed) {
    Random random = new Random(seed);
    limit(1 + seed, "8GiB");
    List<String> finished = new ArrayList<>();
    for (int step = 0; step < 200 || finished.size() < begun.size(); step++) {
      if (step < 200) {
        ask(
            "t" + step,
            1 + random.nextInt(1000),
            random.nextLong(admission.maxPlanBytes()) >> random.nextInt(12));
      }
      List<String> running = begun.stream().filter(table -> !finished.contains(table)).toList();
      assertThat(running.size()).isBetween(1, 1 + seed);
      assertThat(admission.bytesInFlight()).isLessThanOrEqualTo(8 * GIB);
      if (random.nextBoolean()) {
        finished.add(running.get(random.nextInt(running.size())));
        finish(finished.get(finished.size() - 1));
      }
    }

    assertThat(begun).hasSize(200).doesNotHaveDuplicates();
  }
}
