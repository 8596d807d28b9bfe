package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.interop.HttpMessage;
import dev.windrow.interop.S3Proxy;
import dev.windrow.interop.S3Proxy.Kind;
import dev.windrow.interop.S3Proxy.Request;
import dev.windrow.interop.SeaweedFs;
import dev.windrow.table.Table;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.storage.Draft;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.storage.StorageException;
import dev.windrow.table.storage.Storages;
import dev.windrow.table.transaction.Transaction;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;

/** Each kind of write on S3, when its reply is lost or the server asks for another try. */
class RetriedWritesTest {
  private static final S3Proxy PROXY = new S3Proxy();
  private static final byte[] EMPTY = {};

  private final String location = SeaweedFs.shared().newLocation();
  private final Storage storage = Storages.at(location, PROXY.hadoopSettings());
  private final Faults faults = new Faults();

  @AfterAll
  static void stopProxy() throws IOException {
    PROXY.close();
  }

  @Test
  void createKnowsItsOwnFile() {
    PROXY.during(
        location,
        faults.loseReply(0),
        () -> assertThat(storage.createIfAbsent("a", EMPTY)).isTrue());

    assertThat(faults.hit()).hasSize(1);
  }

  /** The second creator is the same process, and the third is a program that sets no metadata. */
  @Test
  void createTakesNoOthersEqualFileForItsOwn() {
    storage.createIfAbsent("ours", EMPTY);
    putAsHudi("hudis");

    PROXY.during(
        location,
        faults.loseEachFirstReply(),
        () -> {
          assertThat(storage.createIfAbsent("ours", EMPTY)).isFalse();
          assertThat(storage.createIfAbsent("hudis", EMPTY)).isFalse();
        });

    assertThat(faults.hit()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 404, 409, 412})
  void moveKnowsItsOwnFileWhateverTheRetryGets(int status) {
    storage.createIfAbsent("draft", EMPTY);

    PROXY.during(
        location,
        loseCompletion(status, () -> {}),
        () -> assertThat(storage.moveIfAbsent("draft", "inflight")).isTrue());

    assertThat(storage.list("")).map(StorageEntry::name).containsExactly("inflight");
    assertThat(SeaweedFs.shared().openUploads(location)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {404, 409})
  void moveKnowsItsOwnFileAfterASuccessorHasDeletedTheSource(int status) {
    storage.createIfAbsent("draft", new byte[] {1});

    PROXY.during(
        location,
        loseCompletion(status, () -> storage.delete("draft")),
        () -> assertThat(storage.moveIfAbsent("draft", "inflight")).isTrue());
  }

  @ParameterizedTest
  @ValueSource(ints = {404, 409, 412})
  void moveTakesNoOthersEqualFileForItsOwn(int status) {
    storage.createIfAbsent("draft", EMPTY);
    putAsHudi("inflight");

    PROXY.during(
        location,
        loseCompletion(status, () -> {}),
        () -> assertThat(storage.moveIfAbsent("draft", "inflight")).isFalse());

    assertThat(storage.list("")).map(StorageEntry::name).containsOnly("draft", "inflight");
  }

  /** Amazon documents that an upload cannot be completed after a 409. */
  @Test
  void moveBeginsAnotherUploadAfterAConflict() {
    storage.createIfAbsent("draft", new byte[] {1});
    AtomicReference<String> spoilt = new AtomicReference<>();

    PROXY.during(
        location,
        (request, server) -> {
          if (request.kind() == Kind.COMPLETE && spoilt.compareAndSet(null, request.target())) {
            return Optional.of(Faults.CONFLICT);
          }
          boolean isRetry =
              request.kind() == Kind.COMPLETE && request.target().equals(spoilt.get());
          return Optional.of(isRetry ? HttpMessage.error(404, "NoSuchUpload", true) : server.get());
        },
        () -> assertThat(storage.moveIfAbsent("draft", "a")).isTrue());

    assertThat(storage.read("a")).contains(new byte[] {1});
    assertThat(SeaweedFs.shared().openUploads(location)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 404, 409, 412})
  void draftAndStagedFileKnowTheirOwnWhateverTheRetryGets(int status) throws IOException {
    storage.stage("staged", "file").close();

    try (Draft draft = storage.draft("draft", "inflight", EMPTY)) {
      PROXY.during(
          location, loseCompletion(status, () -> {}), () -> assertThat(draft.publish()).isTrue());
    }
    PROXY.during(
        location,
        loseCompletion(status, () -> {}),
        () -> assertThat(storage.moveIfAbsent("staged", "file")).isTrue());

    assertThat(storage.list("")).map(StorageEntry::name).containsOnly("inflight", "file");
    assertThat(SeaweedFs.shared().openUploads(location)).isEmpty();
  }

  @Test
  void draftThatIsWithdrawnDuringAConflictBeginsNoUploadThatLands() {
    AtomicBoolean isRefused = new AtomicBoolean();
    S3Proxy.Rule withdrawing =
        (request, server) -> {
          if (request.kind() == Kind.COMPLETE && !isRefused.getAndSet(true)) {
            storage.list("").forEach(ticket -> storage.delete(ticket.name()));
            return Optional.of(Faults.CONFLICT);
          }
          return Optional.of(server.get());
        };

    try (Draft draft = storage.draft("draft", "inflight", EMPTY)) {
      assertThatThrownBy(() -> PROXY.during(location, withdrawing, draft::publish))
          .hasMessageContaining("no such file");
    }

    assertThat(storage.list("")).isEmpty();
    assertThat(SeaweedFs.shared().openUploads(location)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 404})
  void streamOfSeveralPartsKnowsItsOwnFile(int status) {
    PROXY.during(location, loseCompletion(status, () -> {}), () -> stream("large", 6 << 20));

    assertThat(storage.stat("large")).map(StorageEntry::bytes).contains(6L << 20);
  }

  @Test
  void streamTakesNoEarlierFileForItsOwn() {
    stream("large", 6 << 20);
    S3Proxy.Rule aborted =
        (request, server) ->
            Optional.of(
                request.kind() == Kind.COMPLETE
                    ? HttpMessage.error(404, "NoSuchUpload", true)
                    : server.get());

    assertThatThrownBy(() -> PROXY.during(location, aborted, () -> stream("large", 6 << 20)))
        .hasMessageContaining("NoSuchUpload");
  }

  @Test
  void onlyPartsOfALargeObjectAreCopiedByRange() {
    stream("small", 5 << 20);
    stream("large", (5 << 20) + 1);

    PROXY.during(
        location,
        faults.noteWrites(),
        () -> {
          storage.moveIfAbsent("small", "a");
          storage.moveIfAbsent("large", "b");
          unproven().requireAtomicCreate();
        });

    assertThat(faults.hit())
        .filteredOn(request -> request.kind() == Kind.PART)
        .map(request -> request.headers().getOrDefault("x-amz-copy-source-range", "whole"))
        .containsExactlyInAnyOrder("whole", "bytes=0-5242879", "bytes=5242880-5242880", "whole");
  }

  @Test
  void probePassesWithEachReplyLost() {
    PROXY.during(location, faults.loseEachFirstReply(), unproven()::requireAtomicCreate);

    assertThat(faults.hit())
        .map(Request::kind)
        .containsOnly(Kind.PUT, Kind.BEGIN, Kind.PART, Kind.COMPLETE, Kind.ABORT, Kind.DELETE);
    assertThat(storage.list(".hoodie/.windrow")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4})
  void probePassesAfterAConflictAtEachOfItsConditionalWrites(int number) {
    int[] seen = {0};

    PROXY.during(
        location,
        faults.conflicts(1, request -> request.isConditionalWrite() && seen[0]++ == number),
        unproven()::requireAtomicCreate);

    assertThat(faults.hit()).hasSize(1);
  }

  @Test
  void touchAndDeleteAreTriedAgainAfterAConflict() {
    storage.createIfAbsent("a", EMPTY);

    PROXY.during(
        location,
        faults.conflicts(2, Request::isWrite),
        () -> assertThat(storage.touch("a")).isTrue());
    PROXY.during(location, faults.conflicts(4, Request::isWrite), () -> storage.delete("a"));

    assertThat(faults.hit()).hasSize(4);
    assertThat(storage.exists("a")).isFalse();
  }

  @Test
  void endlessConflictsEndInAnErrorAndNotInAFileThatSeemsToExist() {
    S3Proxy.Rule always = faults.conflicts(Integer.MAX_VALUE, Request::isWrite);

    assertThatThrownBy(
            () -> PROXY.during(location, always, () -> storage.createIfAbsent("a", EMPTY)))
        .isInstanceOf(StorageException.class)
        .hasMessageContainingAll(location + "/a", "another write of it is under way");
    assertThat(faults.hit()).hasSize(10);
  }

  @Test
  void lockIsTriedAgainThroughConflictsForTheWholeWait() {
    Table table = lockable();

    PROXY.during(
        location,
        faults.conflicts(25, Request::isWrite),
        () -> Transaction.begin(table, Duration.ofMinutes(1)).close());
    assertThat(faults.hit()).hasSize(25);

    S3Proxy.Rule always = faults.conflicts(Integer.MAX_VALUE, Request::isWrite);
    assertThatThrownBy(
            () -> PROXY.during(location, always, () -> Transaction.begin(table, Duration.ZERO)))
        .isInstanceOf(TransientException.class)
        .hasMessageContaining("Another process holds the table lock");
  }

  @Test
  void lockIsReleasedDespiteAConflict() {
    Table table = lockable();
    Transaction first = Transaction.begin(table, Duration.ZERO);

    PROXY.during(location, faults.conflicts(1, Request::isWrite), first::close);

    try (Transaction next = Transaction.begin(table, Duration.ZERO)) {
      next.requireLock();
    }
    assertThat(faults.hit()).hasSize(1);
  }

  @Test
  void lockIsReleasedByAnInterruptedThread() {
    Table table = lockable();
    Transaction first = Transaction.begin(table, Duration.ZERO);

    Thread.currentThread().interrupt();
    first.close();

    assertThat(Thread.interrupted()).isTrue();
    Transaction.begin(table, Duration.ZERO).close();
  }

  /**
   * Lets the first completion through and loses its reply. The retry gets this status.
   *
   * @param meanwhile what another process does between the two
   */
  private static S3Proxy.Rule loseCompletion(int status, Runnable meanwhile) {
    AtomicReference<HttpMessage> lost = new AtomicReference<>();
    AtomicBoolean isRetried = new AtomicBoolean();
    return (request, server) -> {
      if (request.kind() != Kind.COMPLETE || isRetried.get()) {
        return Optional.of(server.get());
      }
      if (lost.get() == null) {
        lost.set(server.get());
        meanwhile.run();
        return Optional.empty();
      }
      isRetried.set(true);
      return Optional.of(
          switch (status) {
            case 404 -> HttpMessage.error(status, "NoSuchUpload", true);
            case 409 -> Faults.CONFLICT;
            case 412 -> HttpMessage.error(status, "PreconditionFailed", true);
            default -> lost.get();
          });
    };
  }

  private Table lockable() {
    storage.requireAtomicCreate();
    return new BareTable(location, PROXY.hadoopSettings()).open(Map.of());
  }

  /** The same place under settings of its own, which no probe has been run with. */
  private Storage unproven() {
    Map<String, String> settings = PROXY.hadoopSettings();
    settings.put("fs.s3a.user.agent.prefix", UUID.randomUUID().toString());
    return Storages.at(location, settings);
  }

  private void putAsHudi(String path) {
    String key = storage.locationOf(path).split("/", 4)[3];
    SeaweedFs.shared()
        .client()
        .putObject(put -> put.bucket(SeaweedFs.BUCKET).key(key), RequestBody.empty());
  }

  private void stream(String path, int bytes) {
    try (OutputStream out = storage.create(path)) {
      out.write(new byte[bytes]);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
