package dev.windrow.connectors.s3;

import dev.windrow.connectors.s3.ObjectCache.Known;
import dev.windrow.connectors.s3.ObjectCache.Piece;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Reads ranges of one version of an object. Opening it fetches its end, where a footer lies, and so
 * needs no HEAD. It holds no connection, and several threads may read at once.
 */
final class ObjectReader {
  /** The size of a footer's usual pieces. Only reads up to this size are worth keeping. */
  static final int SMALL_READ = 64 << 10;

  private final S3Api s3;
  private final String key;
  private final Optional<StagedUpload> staged;
  private volatile Known known;

  private ObjectReader(S3Api s3, String key, Known known) {
    this.s3 = s3;
    this.key = key;
    this.known = known;
    this.staged = StagedUpload.of(key, known.head());
  }

  static ObjectReader open(S3Api s3, String key, int endBytes) throws IOException {
    Known known = s3.bucket().cache.find(key).orElse(null);
    if (known == null) {
      known = s3.objects().getEnd(key, endBytes).orElseThrow(FileNotFoundException::new);
      s3.bucket().cache.keep(key, known);
    }
    return new ObjectReader(s3, key, known);
  }

  long length() {
    return staged.map(StagedUpload::fileBytes).orElse(known.head().length());
  }

  void read(long position, byte[] target, int offset, int count) throws IOException {
    if (position < 0 || position + count > length()) {
      throw new EOFException("it ends at byte " + length());
    }
    if (count > 0) {
      readStored(
          staged.isPresent() ? staged.get().positionOf(position) : position, target, offset, count);
    }
  }

  /** A small object is fetched whole once its reader wants more than the two ends of a footer. */
  void readStored(long position, byte[] target, int offset, int count) throws IOException {
    Known now = known;
    long length = now.head().length();
    Piece piece = now.covering(position, count).orElse(null);
    if (piece == null
        && length <= ObjectCache.MAX_BYTES_PER_OBJECT
        && (now.pieces().size() > 1 || count > SMALL_READ)) {
      piece = fetch(0, (int) length);
    } else if (piece == null && count <= SMALL_READ) {
      piece = fetch(position, count);
    }
    if (piece == null) {
      s3.objects().read(key, now.head(), position, target, offset, count);
    } else {
      System.arraycopy(piece.bytes(), (int) (position - piece.position()), target, offset, count);
    }
  }

  private Piece fetch(long position, int count) throws IOException {
    Piece piece = new Piece(position, new byte[count]);
    s3.objects().read(key, known.head(), position, piece.bytes(), 0, count);
    Known more = known.plus(piece);
    if (more.bytes() <= ObjectCache.MAX_BYTES_PER_OBJECT) {
      known = more;
    }
    s3.bucket().cache.keep(key, new Known(known.head(), List.of(piece)));
    return piece;
  }
}
