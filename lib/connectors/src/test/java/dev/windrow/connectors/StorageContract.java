package dev.windrow.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.Draft;
import dev.windrow.table.storage.RandomInput;
import dev.windrow.table.storage.StagedOutput;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.storage.StorageException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every storage must do. */
abstract class StorageContract {
  abstract Storage storage();

  int races() {
    return 10;
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void exactlyOneOfManyCreatorsWins(boolean isEmpty) throws Exception {
    ExecutorService racers = Executors.newFixedThreadPool(4);
    try {
      for (int round = 0; round < races(); round++) {
        String path = "race/" + round;
        CyclicBarrier start = new CyclicBarrier(4);
        Callable<Boolean> create =
            () -> {
              start.await();
              return storage().createIfAbsent(path, bytes(isEmpty ? "" : "whole"));
            };
        int winners = 0;
        for (Future<Boolean> result : racers.invokeAll(Collections.nCopies(4, create))) {
          winners += result.get() ? 1 : 0;
        }
        assertThat(winners).isOne();
      }
    } finally {
      racers.shutdown();
    }
    assertThat(storage().list("race"))
        .hasSize(races())
        .allMatch(file -> file.bytes() == (isEmpty ? 0 : 5));
  }

  @Test
  void declaresTheConditionalCreateThatItHas() {
    assertThat(storage().supports(Capability.CONDITIONAL_CREATE)).isTrue();
    assertThat(storage().parallelRequests()).isPositive();
    storage().requireAtomicCreate();
  }

  @Test
  void moveNeverReplacesAndNeedsItsSource() {
    storage().createIfAbsent("a", bytes("a"));
    storage().createIfAbsent("b", bytes("b"));

    assertThat(storage().moveIfAbsent("a", "b")).isFalse();
    assertThat(storage().moveIfAbsent("a", "deep/er/c")).isTrue();
    assertThatThrownBy(() -> storage().moveIfAbsent("a", "d")).isInstanceOf(StorageException.class);
    assertThat(storage().read("b")).contains(bytes("b"));
    assertThat(storage().read("deep/er/c")).contains(bytes("a"));
  }

  @Test
  void emptyFileMovesAndTouchKeepsTheContent() {
    storage().createIfAbsent("empty", new byte[0]);
    storage().createIfAbsent("full", bytes("full"));

    assertThat(storage().moveIfAbsent("empty", "moved")).isTrue();
    assertThat(storage().touch("moved")).isTrue();
    assertThat(storage().touch("full")).isTrue();

    assertThat(storage().list("")).map(StorageEntry::name).containsOnly("moved", "full");
    assertThat(storage().read("moved")).contains(new byte[0]);
    assertThat(storage().read("full")).contains(bytes("full"));
  }

  @Test
  void stagedFileShowsItsSizeAndFooterAndArrivesWhole() throws IOException {
    stage("staging/0", "p/file");
    byte[] footer = new byte[6];

    try (RandomInput staged = storage().open("staging/0")) {
      assertThat(staged.length()).isEqualTo(10);
      staged.readFully(4, footer, 0, 6);
    }

    assertThat(footer).isEqualTo(bytes("footer"));
    assertThat(storage().statFile("staging/0")).map(StorageEntry::bytes).contains(10L);
    assertThat(storage().listTree("p")).isEmpty();
    assertThat(storage().moveIfAbsent("staging/0", "p/file")).isTrue();
    assertThat(storage().read("p/file")).contains(bytes("rowsfooter"));
    assertThat(storage().listTree("staging")).isEmpty();
  }

  @Test
  void stagedFileReplacesNothingAndCannotMoveOnceItIsDeleted() throws IOException {
    stage("staging/0", "p/taken");
    stage("staging/1", "p/free");
    storage().createIfAbsent("p/taken", bytes("first"));

    assertThat(storage().moveIfAbsent("staging/0", "p/taken")).isFalse();
    storage().deleteTree("staging");

    assertThatThrownBy(() -> storage().moveIfAbsent("staging/1", "p/free"))
        .isInstanceOf(StorageException.class);
    assertThat(storage().listTree("")).map(StorageEntry::name).containsExactly("p/taken");
    assertThat(storage().read("p/taken")).contains(bytes("first"));
  }

  @Test
  void draftAppearsOnlyWhenPublishedAndNeverOnceWithdrawn() {
    try (Draft first = storage().draft("drafts/1", "a", bytes("first"));
        Draft second = storage().draft("drafts/2", "a", bytes("second"));
        Draft withdrawn = storage().draft("drafts/3", "b", bytes("late"))) {
      assertThat(storage().hasFile("a")).isFalse();
      assertThat(first.publish()).isTrue();
      assertThat(second.publish()).isFalse();

      storage().list("drafts").forEach(entry -> storage().delete("drafts/" + entry.name()));

      assertThatThrownBy(withdrawn::publish).isInstanceOf(StorageException.class);
    }
    assertThat(storage().listTree("")).map(StorageEntry::name).containsExactly("a");
    assertThat(storage().read("a")).contains(bytes("first"));
  }

  @Test
  void manyFilesAreFoundAndDeletedTogether() {
    List<String> paths = List.of("p/1", "p/10", "p/2", "p/3", "q/deep/1");
    paths.forEach(path -> storage().createIfAbsent(path, bytes(path)));

    assertThat(storage().statFiles(List.of("p/1", "p/2", "p/25", "p/3", "q/deep/1", "r/1")))
        .containsOnlyKeys("p/1", "p/2", "p/3", "q/deep/1")
        .allSatisfy((path, file) -> assertThat(file.bytes()).isEqualTo(path.length()));
    assertThat(storage().stat("q/deep")).map(StorageEntry::isFolder).contains(true);

    storage().deleteFiles(List.of("p/1", "p/25", "p/3"));

    assertThat(storage().listTree(""))
        .map(StorageEntry::name)
        .containsOnly("p/10", "p/2", "q/deep/1");
  }

  @Test
  void emptyFileOpens() {
    storage().createIfAbsent("empty", new byte[0]);

    try (RandomInput input = storage().open("empty")) {
      assertThat(input.length()).isZero();
    }
  }

  private void stage(String path, String target) throws IOException {
    try (StagedOutput out = storage().stage(path, target)) {
      out.write(bytes("rows"));
      out.beginFooter();
      out.write(bytes("footer"));
    }
  }

  @Test
  void deletionSparesNamesThatBeginAlike() {
    Stream.of("a/1", "a/10", "ab/1").forEach(path -> storage().createIfAbsent(path, bytes("x")));

    storage().delete("a/1");
    assertThat(storage().list("a")).map(StorageEntry::name).containsExactly("10");
    storage().deleteTree("a");
    assertThat(storage().list("")).map(StorageEntry::name).containsExactly("ab");
  }

  @Test
  void missingThingsAreEmptyAndNoError() {
    storage().delete("none");
    storage().deleteTree("none");

    assertThat(storage().list("none")).isEmpty();
    assertThat(storage().stat("none")).isEmpty();
    assertThat(storage().read("none")).isEmpty();
    assertThat(storage().touch("none")).isFalse();
  }

  @Test
  void oddNamesAreWrittenListedReadAndDeleted() throws IOException {
    String folder = "day=2024 01%3A+[a]#?";
    try (OutputStream out = storage().create(folder + "/.hidden")) {
      out.write(bytes("0123456789"));
    }
    byte[] middle = new byte[3];
    try (RandomInput input = storage().open(folder + "/.hidden")) {
      input.readFully(4, middle, 0, 3);
      assertThatThrownBy(() -> input.readFully(9, new byte[2], 0, 2))
          .hasMessageContaining(".hidden");
    }

    assertThat(middle).isEqualTo(bytes("456"));
    assertThat(storage().list("")).map(StorageEntry::name).containsExactly(folder);
    storage().deleteTree(folder);
    assertThat(storage().list("")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"../x", "a/../../x", "/etc/x", ".."})
  void noPathLeadsOutOfTheRoot(String path) {
    assertThatThrownBy(() -> storage().delete(path)).hasMessageContaining("leads outside");
  }
}
