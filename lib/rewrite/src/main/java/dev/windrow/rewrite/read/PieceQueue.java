package dev.windrow.rewrite.read;

import dev.windrow.rewrite.work.SpillFile;
import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.storage.RandomInput;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Fetches pieces of files in the order in which they were announced, as many at once as the storage
 * likes and as far as a budget of memory reaches. If a reader needs a piece beyond that, that and
 * the next few go to the spill file. Without one, the reader has to ask the storage itself.
 * Thread-safe.
 */
final class PieceQueue implements AutoCloseable {
  /** The most that is under way to the spill file. */
  private static final long SPILLING_BYTES = 2L * ReadAhead.PIECE_BYTES;

  private final int parallelRequests;
  private final long budgetBytes;
  private final Optional<SpillFile> spill;
  private final Set<Piece> waiting = new LinkedHashSet<>();
  private final Set<Piece> running = new HashSet<>();
  private long heldBytes;
  private boolean isClosed;

  /** What one request fetches. The queue's lock guards it. */
  static final class Piece {
    private final long bytes;
    private final Supplier<byte[]> request;
    private @Nullable CompletableFuture<RandomInput> content;
    private boolean isHeld;

    Piece(long bytes, Supplier<byte[]> request) {
      this.bytes = bytes;
      this.request = request;
    }
  }

  PieceQueue(int parallelRequests, long budgetBytes, Optional<SpillFile> spill) {
    this.parallelRequests = parallelRequests;
    this.budgetBytes = budgetBytes;
    this.spill = spill;
  }

  synchronized void add(Piece piece) {
    waiting.add(piece);
    startWhatFits();
  }

  /** Frees a piece's memory. Its reader must be done with it. */
  synchronized void release(Piece piece) {
    waiting.remove(piece);
    heldBytes -= piece.isHeld ? piece.bytes : 0;
    piece.isHeld = false;
    startWhatFits();
  }

  /** Waits for a piece, or gives nothing if there is no room for it. */
  Optional<RandomInput> await(Piece piece) {
    return demand(piece).map(ParallelRequests::await);
  }

  private synchronized Optional<CompletableFuture<RandomInput>> demand(Piece piece) {
    if (waiting.contains(piece) && heldBytes + piece.bytes <= budgetBytes) {
      start(piece, Optional.empty());
    } else if (waiting.contains(piece) && spill.isPresent()) {
      long bytes = 0;
      List<Piece> next =
          waiting.stream()
              .dropWhile(other -> !other.equals(piece))
              .limit(parallelRequests)
              .toList();
      for (int index = 0; index < next.size() && bytes < SPILLING_BYTES; index++) {
        bytes += next.get(index).bytes;
        start(next.get(index), spill);
      }
    }
    return Optional.ofNullable(piece.content);
  }

  private void startWhatFits() {
    while (!isClosed && !waiting.isEmpty() && running.size() < parallelRequests) {
      Piece next = waiting.iterator().next();
      if (heldBytes + next.bytes > budgetBytes) {
        return;
      }
      start(next, Optional.empty());
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure reaches whoever awaits the piece.
  private void start(Piece piece, Optional<SpillFile> disk) {
    waiting.remove(piece);
    piece.isHeld = disk.isEmpty();
    heldBytes += piece.isHeld ? piece.bytes : 0;
    CompletableFuture<RandomInput> content =
        ParallelRequests.start(
            () -> {
              byte[] bytes = piece.request.get();
              return disk.isEmpty()
                  ? new InMemory(bytes)
                  : new Spilled(disk.get(), disk.get().append(bytes, bytes.length), bytes.length);
            });
    piece.content = content;
    running.add(piece);
    content.whenComplete((input, failure) -> noteEnd(piece));
  }

  private synchronized void noteEnd(Piece piece) {
    running.remove(piece);
    startWhatFits();
  }

  /** Starts no more requests, and waits for those that run. */
  @Override
  public void close() {
    CompletableFuture<?>[] last;
    synchronized (this) {
      isClosed = true;
      last = running.stream().map(piece -> piece.content).toArray(CompletableFuture<?>[]::new);
    }
    CompletableFuture.allOf(last).handle((done, failure) -> true).join();
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record InMemory(byte[] bytes) implements RandomInput {
    @Override
    public long length() {
      return bytes.length;
    }

    @Override
    public void readFully(long position, byte[] target, int offset, int length) {
      System.arraycopy(bytes, (int) position, target, offset, length);
    }

    @Override
    public void close() {}
  }

  private record Spilled(SpillFile file, long start, long length) implements RandomInput {
    @Override
    public void readFully(long position, byte[] target, int offset, int count) {
      try {
        file.read(start + position, target, offset, count);
      } catch (IOException failure) {
        throw file.failed("read", failure);
      }
    }

    @Override
    public void close() {}
  }
}
