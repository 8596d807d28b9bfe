package dev.windrow.rewrite.read;

import dev.windrow.rewrite.read.PieceQueue.Piece;
import dev.windrow.rewrite.work.SpillFile;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.FileSource;
import dev.windrow.table.storage.RandomInput;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageException;
import java.io.EOFException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * A storage's files, for a reader that says what it will need. Where requests are costly, that is
 * fetched early, in few and large ones. Elsewhere this changes nothing. Thread-safe.
 */
public final class ReadAhead implements FileSource, AutoCloseable {
  /** The most that one request fetches. A file up to this size is fetched whole. */
  static final int PIECE_BYTES = 8 << 20;

  /** The largest useful read-ahead budget. More memory would not put more requests in flight. */
  public static final long AMPLE_BYTES = 256L << 20;

  /** Fetching this many unwanted bytes takes less time than another request. */
  private static final int GAP_BYTES = 1 << 20;

  private final Storage storage;
  private final boolean isOn;
  private final long budgetBytes;
  private final PieceQueue queue;
  private final Map<String, Piece> wholeFiles = new ConcurrentHashMap<>();
  private final Map<String, LargeFile> largeFiles = new ConcurrentHashMap<>();

  private record Placed(ByteRange range, Piece piece) {}

  public ReadAhead(Storage storage, long budgetBytes, Optional<SpillFile> spill) {
    this.storage = storage;
    this.isOn = storage.supports(Capability.COSTLY_REQUESTS);
    this.budgetBytes = isOn ? budgetBytes : 0;
    this.queue = new PieceQueue(storage.parallelRequests(), budgetBytes, spill);
  }

  /** For one of the readers that may run on each core. It has nothing that needs closing. */
  public static ReadAhead ofOneCore(Storage storage) {
    Runtime jvm = Runtime.getRuntime();
    long share = jvm.maxMemory() / 8 / jvm.availableProcessors();
    return new ReadAhead(storage, Math.min(AMPLE_BYTES, share), Optional.empty());
  }

  /** The memory that it may take. */
  public long budgetBytes() {
    return budgetBytes;
  }

  /**
   * Whether files of this total size can be read in any order, and twice, at no cost in requests.
   */
  public boolean hasRoomFor(long bytes) {
    return !isOn || bytes <= budgetBytes;
  }

  /** Fetches a file whole if it is small, and says whether it is. */
  public boolean expectIfSmall(String path, long bytes) {
    if (!isOn || bytes <= 0 || bytes > PIECE_BYTES) {
      return false;
    }
    Piece piece = new Piece(bytes, () -> storage.read(path).orElseThrow(() -> missing(path)));
    if (wholeFiles.putIfAbsent(path, piece) == null) {
      queue.add(piece);
    }
    return true;
  }

  /**
   * Fetches ranges of a file. The last comes first, since it has the indexes of the pages. Ranges
   * that are expected already are passed over.
   */
  void expect(String path, List<ByteRange> ranges) {
    if (isOn && !wholeFiles.containsKey(path)) {
      List<ByteRange> pieces = new ArrayList<>(ByteRange.join(ranges, GAP_BYTES, PIECE_BYTES));
      Collections.rotate(pieces, 1);
      pieces.forEach(largeFile(path)::expect);
    }
  }

  /** Frees what lies before a position of a file. It can still be read, from the storage. */
  void release(String path, long before) {
    Optional.ofNullable(largeFiles.get(path)).ifPresent(file -> file.release(before));
  }

  /** Frees all of a file. */
  public void release(String path) {
    Optional.ofNullable(wholeFiles.remove(path)).ifPresent(queue::release);
    Optional.ofNullable(largeFiles.remove(path)).ifPresent(file -> file.release(Long.MAX_VALUE));
  }

  @Override
  public RandomInput open(String path) {
    if (!isOn) {
      return storage.open(path);
    }
    return Optional.ofNullable(wholeFiles.get(path))
        .flatMap(queue::await)
        .<RandomInput>map(content -> new WholeFile(content, locationOf(path)))
        .orElseGet(() -> largeFile(path));
  }

  @Override
  public String locationOf(String path) {
    return storage.locationOf(path);
  }

  @Override
  public void close() {
    queue.close();
  }

  private LargeFile largeFile(String path) {
    return largeFiles.computeIfAbsent(path, LargeFile::new);
  }

  private StorageException missing(String path) {
    return new StorageException("open", locationOf(path), new NoSuchFileException(path));
  }

  private record WholeFile(RandomInput content, String location) implements RandomInput {
    @Override
    public long length() {
      return content.length();
    }

    @Override
    public void readFully(long position, byte[] target, int offset, int length) {
      if (position < 0 || position + length > length()) {
        throw new StorageException(
            "read", location, new EOFException("it ends at byte " + length()));
      }
      content.readFully(position, target, offset, length);
    }

    @Override
    public void close() {}
  }

  /**
   * A file of which ranges are fetched. It is opened anew for each request, and so holds no more.
   */
  private final class LargeFile implements RandomInput {
    private final String path;
    private final NavigableMap<Long, Placed> pieces = new ConcurrentSkipListMap<>();
    private volatile long length = -1;

    LargeFile(String path) {
      this.path = path;
    }

    /** Adds the parts of a range that no piece has yet. */
    synchronized void expect(ByteRange range) {
      for (long from = range.from(); from < range.to(); ) {
        Optional<Placed> known = pieceAt(from);
        ByteRange gap = new ByteRange(from, Math.min(range.to(), nextPieceAfter(from)));
        if (known.isEmpty()) {
          Piece piece = new Piece(gap.length(), () -> fetch(gap));
          pieces.put(from, new Placed(gap, piece));
          queue.add(piece);
        }
        from = known.map(Placed::range).orElse(gap).to();
      }
    }

    synchronized void release(long before) {
      for (Placed placed : pieces.headMap(before).values()) {
        if (placed.range.to() <= before) {
          pieces.remove(placed.range.from());
          queue.release(placed.piece);
        }
      }
    }

    @Override
    public long length() {
      if (length < 0) {
        try (RandomInput file = storage.open(path)) {
          length = file.length();
        }
      }
      return length;
    }

    @Override
    public void readFully(long position, byte[] target, int offset, int count) {
      for (int done = 0; done < count; ) {
        long at = position + done;
        Optional<Placed> placed = pieceAt(at);
        long end = placed.map(found -> found.range.to()).orElseGet(() -> nextPieceAfter(at));
        int step = (int) Math.min(count - done, end - at);
        Optional<RandomInput> content = placed.flatMap(found -> queue.await(found.piece));
        if (content.isPresent()) {
          content
              .get()
              .readFully(at - placed.orElseThrow().range.from(), target, offset + done, step);
        } else {
          readStored(at, target, offset + done, step);
        }
        done += step;
      }
    }

    @Override
    public void close() {}

    private Optional<Placed> pieceAt(long position) {
      return Optional.ofNullable(pieces.floorEntry(position))
          .map(Map.Entry::getValue)
          .filter(placed -> position < placed.range.to());
    }

    private long nextPieceAfter(long position) {
      return Objects.requireNonNullElse(pieces.higherKey(position), Long.MAX_VALUE);
    }

    private byte[] fetch(ByteRange range) {
      byte[] bytes = new byte[range.length()];
      readStored(range.from(), bytes, 0, bytes.length);
      return bytes;
    }

    private void readStored(long position, byte[] target, int offset, int count) {
      try (RandomInput file = storage.open(path)) {
        file.readFully(position, target, offset, count);
      }
    }
  }
}
