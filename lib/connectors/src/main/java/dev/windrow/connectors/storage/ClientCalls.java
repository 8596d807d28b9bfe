package dev.windrow.connectors.storage;

import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageException;
import java.io.IOException;
import java.util.function.Function;

/**
 * Calls a storage's client about one path, and turns whatever the client throws into a {@link
 * StorageException} that names the action and the file.
 *
 * @param <P> the client's form of a path, such as an S3 key
 */
public record ClientCalls<P>(Storage storage, Function<String, P> resolver) {
  /** A request about one resolved path. */
  public interface Call<P, T> {
    T on(P path) throws IOException;
  }

  /** A request without a result. */
  public interface Step<P> {
    void on(P path) throws IOException;
  }

  public <T> T call(String verb, String path, Call<P, T> call) {
    P resolved = resolver.apply(path);
    try {
      return call.on(resolved);
    } catch (IOException failure) {
      throw new StorageException(verb, storage.locationOf(path), failure);
    } catch (RuntimeException clientFailure) {
      throw new StorageException(verb, storage.locationOf(path), new IOException(clientFailure));
    }
  }

  public void run(String verb, String path, Step<P> step) {
    call(
        verb,
        path,
        resolved -> {
          step.on(resolved);
          return true;
        });
  }
}
