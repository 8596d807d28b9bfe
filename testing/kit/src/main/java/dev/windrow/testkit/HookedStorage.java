package dev.windrow.testkit;

import dev.windrow.table.Platform;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.LocalStorage;
import dev.windrow.table.storage.RandomInput;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.storage.StorageException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Storage that stamps files by a test's clock and calls a hook around each write, where the test
 * can crash, fail or act as another process.
 */
public record HookedStorage(Path root, Platform clock, Hook hook) implements Storage {
  /** Runs before and after each change. */
  public interface Hook {
    Hook NONE = (verb, path, hasLanded) -> {};

    /** Fails with "Cut short." once a Parquet file has landed. */
    Hook FAIL_AFTER_DATA_FILE =
        (verb, path, hasLanded) -> {
          if (path.endsWith(".parquet") && hasLanded) {
            throw new TransientException("Cut short.");
          }
        };

    void at(String verb, String path, boolean hasLanded);
  }

  private Storage disk() {
    return new LocalStorage(root);
  }

  @Override
  public String location() {
    return disk().location();
  }

  @Override
  public List<StorageEntry> list(String folder) {
    return disk().list(folder);
  }

  @Override
  public Optional<StorageEntry> stat(String path) {
    return disk().stat(path);
  }

  @Override
  public Optional<byte[]> read(String path) {
    return disk().read(path);
  }

  @Override
  public RandomInput open(String path) {
    return disk().open(path);
  }

  @Override
  public OutputStream create(String path) {
    hook.at("create", path, false);
    return disk().create(path);
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    return change("create", path, () -> disk().createIfAbsent(path, content) && stamp(path));
  }

  @Override
  public boolean moveIfAbsent(String from, String to) {
    return change("move", to, () -> disk().moveIfAbsent(from, to) && stamp(to));
  }

  @Override
  public boolean touch(String path) {
    return change("touch", path, () -> disk().touch(path) && stamp(path));
  }

  @Override
  public void delete(String path) {
    hook.at("delete", path, false);
    disk().delete(path);
    hook.at("delete", path, true);
  }

  @Override
  public void deleteTree(String folder) {
    hook.at("delete", folder, false);
    disk().deleteTree(folder);
    hook.at("delete", folder, true);
  }

  @Override
  public void requireAtomicCreate() {
    disk().requireAtomicCreate();
  }

  @Override
  public boolean supports(Capability capability) {
    return disk().supports(capability);
  }

  private boolean change(String verb, String path, BooleanSupplier change) {
    hook.at(verb, path, false);
    boolean result = change.getAsBoolean();
    hook.at(verb, path, true);
    return result;
  }

  private boolean stamp(String path) {
    try {
      Files.setLastModifiedTime(root.resolve(path), FileTime.from(clock.now()));
      return true;
    } catch (IOException failure) {
      throw new StorageException("stamp", path, failure);
    }
  }
}
