package dev.windrow.table.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;

/** A draft that is a file of its own, and is moved into its place. */
public record FileDraft(Storage storage, String path, String target) implements Draft {
  /** Writes the bytes of a draft. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Leaves nothing behind if it fails. */
  public static Draft write(Storage storage, String path, String target, Content content) {
    boolean isWritten = false;
    try {
      try (OutputStream out = storage.create(path)) {
        content.writeTo(out);
      }
      isWritten = true;
      return new FileDraft(storage, path, target);
    } catch (IOException failure) {
      throw new StorageException("write", storage.locationOf(path), failure);
    } finally {
      if (!isWritten) {
        storage.delete(path);
      }
    }
  }

  @Override
  public void backdate(Instant modified) {
    storage.backdate(path, modified);
  }

  @Override
  public boolean publish() {
    return storage.moveIfAbsent(path, target);
  }

  @Override
  public void close() {
    storage.delete(path);
  }
}
