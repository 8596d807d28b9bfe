package dev.windrow.connectors.s3;

import static java.util.stream.Collectors.toMap;

import dev.windrow.connectors.storage.ClientCalls;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.Draft;
import dev.windrow.table.storage.PrefixListing;
import dev.windrow.table.storage.RandomInput;
import dev.windrow.table.storage.RelativePaths;
import dev.windrow.table.storage.RequestCounts;
import dev.windrow.table.storage.StagedOutput;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.storage.StorageException;
import dev.windrow.table.storage.VersionedFiles;
import dev.windrow.table.storage.VersionedFiles.Version;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.S3AEncryptionMethods;
import org.apache.hadoop.fs.s3a.S3AFileSystem;

/** A prefix in an S3 bucket. It writes no folder markers, and never reports one as a file. */
public final class S3Storage implements Storage, VersionedFiles, PrefixListing {
  public static final Setting<Integer> PARALLEL_REQUESTS =
      Setting.count(
              "windrow.s3.parallel.requests",
              "32",
              "Requests that one step, such as a listing or a rewrite, sends to S3 at once.")
          .requiring(count -> count <= 256, "at most 256");

  private final String location;

  /** What the keys of all files begin with. */
  private final String prefix;

  private final S3Api s3;
  private final ClientCalls<String> client = new ClientCalls<>(this, this::keyOf);

  public S3Storage(S3AFileSystem files, Path root) {
    Path qualified = files.makeQualified(root);
    this.location = qualified.toString();
    this.prefix = asFolder(files.pathToKey(qualified));
    this.s3 = new S3Api(new S3Sender(S3Bucket.of(files), RequestCounts.of(location)));
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public List<StorageEntry> list(String folder) {
    return client.call("list", folder, key -> s3.listing().children(asFolder(key)));
  }

  @Override
  public List<StorageEntry> listTree(String folder) {
    return client.call("list", folder, key -> s3.listing().files(asFolder(key)));
  }

  @Override
  public Page firstPage(String start) {
    return client.call(
        "list", start, key -> s3.listing().page(prefix + start, null, prefix.length()));
  }

  @Override
  public Optional<StorageEntry> stat(String path) {
    return statFile(path)
        .or(
            () ->
                client.call(
                        "look at", path, key -> key.isEmpty() || s3.listing().hasAny(asFolder(key)))
                    ? Optional.of(
                        new StorageEntry(RelativePaths.name(locationOf(path)), true, 0, 0))
                    : Optional.empty());
  }

  @Override
  public Optional<StorageEntry> statFile(String path) {
    return client.call(
        "look at", path, key -> key.isEmpty() ? Optional.empty() : new FileLookup(s3).one(key));
  }

  @Override
  public Map<String, StorageEntry> statFiles(Collection<String> paths) {
    Map<String, StorageEntry> byKey =
        client.call("look at files of", "", root -> new FileLookup(s3).find(keysOf(paths)));
    return paths.stream()
        .distinct()
        .filter(path -> byKey.containsKey(keyOf(path)))
        .collect(toMap(path -> path, path -> byKey.get(keyOf(path))));
  }

  @Override
  public Optional<byte[]> read(String path) {
    return readVersion(path).map(version -> version.content().array());
  }

  @Override
  public Optional<byte[]> readListed(String path) {
    ObjectCache cache = s3.bucket().cache;
    Function<ObjectCache.Known, Optional<byte[]>> whole =
        known -> known.covering(0, known.head().length()).map(ObjectCache.Piece::bytes);
    return cache
        .find(keyOf(path))
        .flatMap(whole)
        .or(
            () -> {
              Optional<ObjectCache.Known> object = client.call("read", path, s3.objects()::get);
              object.ifPresent(known -> cache.keep(keyOf(path), known));
              return object.flatMap(whole);
            });
  }

  @Override
  public Optional<Version> readVersion(String path) {
    return client
        .call("read", path, s3.objects()::get)
        .map(
            known ->
                new Version(ByteBuffer.wrap(known.pieces().get(0).bytes()), known.head().tag()));
  }

  @Override
  public RandomInput open(String path) {
    return openAtEnd(path, ObjectReader.SMALL_READ);
  }

  @Override
  public RandomInput openAtEnd(String path, int bytes) {
    ObjectReader reader = client.call("open", path, key -> ObjectReader.open(s3, key, bytes));
    return new RandomInput() {
      @Override
      public long length() {
        return reader.length();
      }

      @Override
      public void readFully(long position, byte[] target, int offset, int count) {
        client.run("read", path, key -> reader.read(position, target, offset, count));
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public OutputStream create(String path) {
    return new UploadStream(s3, keyOf(path), Optional.empty());
  }

  @Override
  public StagedOutput stage(String path, String target) {
    return new UploadStream(s3, keyOf(path), Optional.of(keyOf(target)));
  }

  @Override
  public Draft draft(String path, String target, byte[] content) {
    S3Draft upload =
        client.call("write", target, key -> new S3Draft(s3, keyOf(path), key, content));
    Draft draft =
        new Draft() {
          @Override
          public boolean publish() {
            return client.call("move " + locationOf(path) + " to", target, key -> upload.publish());
          }

          @Override
          public void close() {
            client.run("delete", path, key -> upload.discard());
          }
        };
    try {
      client.run("write", target, key -> upload.write());
      return draft;
    } catch (StorageException failure) {
      try (draft) {
        throw failure;
      }
    }
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    return replace(path, Optional.empty(), content);
  }

  @Override
  public boolean replace(String path, Optional<Version> expected, byte[] content) {
    UUID write = UUID.randomUUID();
    return client.call(
        "write",
        path,
        key ->
            s3.objects().putIf(key, expected.map(Version::token), content, write)
                || s3.objects().isWrittenBy(key, write));
  }

  @Override
  public boolean moveIfAbsent(String from, String to) {
    String source = keyOf(from);
    return client.call(
        "move " + locationOf(from) + " to",
        to,
        target -> new S3AtomicMoves(s3).moveIfAbsent(source, target));
  }

  /** Writes the object over itself, on a condition so that a deleted one stays deleted. */
  @Override
  public boolean touch(String path) {
    Optional<Version> version = readVersion(path);
    return version.isPresent()
        && (replace(path, version, version.get().content().array()) || hasFile(path));
  }

  @Override
  public void delete(String path) {
    client.run("delete", path, new Tickets(s3)::delete);
  }

  @Override
  public void deleteFiles(Collection<String> paths) {
    List<String> keys = keysOf(paths);
    client.run(
        keys.size() == 1 ? "delete" : "delete files of",
        keys.size() == 1 ? paths.iterator().next() : "",
        first -> s3.objects().delete(keys));
  }

  @Override
  public void deleteTree(String folder) {
    client.run("delete", folder, key -> new Tickets(s3).deleteAllBelow(asFolder(key)));
  }

  @Override
  public void requireAtomicCreate() {
    if (s3.bucket().hasPassedProbe) {
      return;
    }
    S3AEncryptionMethods encryption = s3.bucket().requests.getServerSideEncryptionAlgorithm();
    if (encryption == S3AEncryptionMethods.SSE_C
        || (encryption != S3AEncryptionMethods.NONE && !encryption.isServerSide())) {
      throw new WindrowException(
          "Windrow cannot serve %s: it does not support %s encryption, only keys that the server holds."
              .formatted(location, encryption.getMethod()));
    }
    Optional<String> flaw =
        client.call(
            "try conditional writes on",
            ".hoodie/.windrow/probe-" + UUID.randomUUID(),
            key -> new S3ConditionalWriteProbe(s3, key).findFlaw());
    if (flaw.isPresent()) {
      throw new WindrowException(
          "Windrow cannot serve %s: it has no atomic way to create a file there, because the server %s. Use a server with conditional writes."
              .formatted(location, flaw.get()));
    }
    s3.bucket().hasPassedProbe = true;
  }

  @Override
  public boolean supports(Capability capability) {
    return switch (capability) {
      case CONDITIONAL_CREATE, BULK_DELETE, COSTLY_REQUESTS -> true;
      case RENAME, APPEND -> false;
    };
  }

  @Override
  public int streamBufferBytes() {
    return s3.bucket().partBytes;
  }

  @Override
  public int parallelRequests() {
    return s3.bucket().parallelRequests;
  }

  /** Like Hadoop, it drops empty segments and those that are a dot. */
  private String keyOf(String path) {
    return Stream.of((prefix + RelativePaths.inside(location, path)).split("/", -1))
        .filter(segment -> !segment.isEmpty() && !segment.equals("."))
        .collect(Collectors.joining("/"));
  }

  private List<String> keysOf(Collection<String> paths) {
    return paths.stream().map(this::keyOf).toList();
  }

  private static String asFolder(String key) {
    return key.isEmpty() ? key : key + "/";
  }
}
