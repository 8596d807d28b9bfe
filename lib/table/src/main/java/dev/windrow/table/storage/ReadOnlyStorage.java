package dev.windrow.table.storage;

import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** Storage that reads through another, and throws on any change. */
public sealed class ReadOnlyStorage implements Storage {
  /** A snapshot keeps no more entries than this, and asks again for the others. */
  private static final long MOST_KEPT_ENTRIES = 200_000;

  private final Storage storage;
  private final AtomicLong room;
  private final Map<String, List<StorageEntry>> listings = new ConcurrentHashMap<>();
  private final Map<String, Optional<StorageEntry>> entries = new ConcurrentHashMap<>();
  private final Map<String, Optional<StorageEntry>> files = new ConcurrentHashMap<>();

  private ReadOnlyStorage(Storage storage, long room) {
    this.storage = storage;
    this.room = new AtomicLong(room);
  }

  public static Storage of(Storage storage) {
    return keeping(storage, 0);
  }

  /** Also answers a repeated listing from memory, so that several readers pay for one. */
  public static Storage snapshotOf(Storage storage) {
    return keeping(storage, MOST_KEPT_ENTRIES);
  }

  private static Storage keeping(Storage storage, long room) {
    return storage instanceof PrefixListing listing && storage instanceof VersionedFiles versions
        ? new ObjectStore(storage, listing, versions, room)
        : new ReadOnlyStorage(storage, room);
  }

  @Override
  public String location() {
    return storage.location();
  }

  @Override
  public List<StorageEntry> list(String folder) {
    return kept(listings, folder, storage::list, List::size);
  }

  @Override
  public List<StorageEntry> listTree(String folder) {
    return storage.listTree(folder);
  }

  @Override
  public Optional<StorageEntry> stat(String path) {
    return kept(entries, path, storage::stat, entry -> 0);
  }

  @Override
  public Optional<StorageEntry> statFile(String path) {
    return kept(files, path, storage::statFile, entry -> 0);
  }

  @Override
  public Map<String, StorageEntry> statFiles(Collection<String> paths) {
    return storage.statFiles(paths);
  }

  @Override
  public Optional<byte[]> read(String path) {
    return storage.read(path);
  }

  @Override
  public Optional<byte[]> readListed(String path) {
    return storage.readListed(path);
  }

  @Override
  public RandomInput open(String path) {
    return storage.open(path);
  }

  @Override
  public RandomInput openAtEnd(String path, int bytes) {
    return storage.openAtEnd(path, bytes);
  }

  @Override
  public boolean supports(Capability capability) {
    return storage.supports(capability);
  }

  @Override
  public int parallelRequests() {
    return storage.parallelRequests();
  }

  /** Storage that claims the capability is believed, because its proof would be a write. */
  @Override
  public void requireAtomicCreate() {
    if (!storage.supports(Capability.CONDITIONAL_CREATE)) {
      storage.requireAtomicCreate();
    }
  }

  @Override
  public OutputStream create(String path) {
    throw refusal(path);
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    throw refusal(path);
  }

  @Override
  public boolean moveIfAbsent(String from, String to) {
    throw refusal(to);
  }

  @Override
  public boolean touch(String path) {
    throw refusal(path);
  }

  @Override
  public void delete(String path) {
    throw refusal(path);
  }

  @Override
  public void deleteTree(String folder) {
    throw refusal(folder);
  }

  final IllegalStateException refusal(String path) {
    return new IllegalStateException(locationOf(path) + " was opened for reading only.");
  }

  final <T> T kept(
      Map<String, T> answers, String key, Function<String, T> request, ToIntFunction<T> size) {
    T answer = answers.get(key);
    if (answer == null) {
      answer = request.apply(key);
      if (room.addAndGet(-1L - size.applyAsInt(answer)) >= 0) {
        answers.put(key, answer);
      }
    }
    return answer;
  }

  /** Callers tell an object store by these two interfaces. */
  private static final class ObjectStore extends ReadOnlyStorage
      implements PrefixListing, VersionedFiles {
    private final PrefixListing listing;
    private final VersionedFiles versions;
    private final Map<String, Page> pages = new ConcurrentHashMap<>();

    ObjectStore(Storage storage, PrefixListing listing, VersionedFiles versions, long room) {
      super(storage, room);
      this.listing = listing;
      this.versions = versions;
    }

    @Override
    public Page firstPage(String prefix) {
      return kept(pages, prefix, listing::firstPage, page -> page.files().size());
    }

    @Override
    public Optional<Version> readVersion(String path) {
      return versions.readVersion(path);
    }

    @Override
    public boolean replace(String path, Optional<Version> expected, byte[] content) {
      throw refusal(path);
    }
  }
}
