package dev.windrow.simulation;

import dev.windrow.table.WindrowException;
import dev.windrow.table.storage.Capability;
import dev.windrow.table.storage.RandomInput;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.storage.StorageException;
import dev.windrow.table.timeline.InstantTime;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The disk as one process sees it, with a chance of trouble before and after each call. */
record FaultyStorage(World world, Actor actor) implements Storage {
  @Override
  public String location() {
    return Disk.LOCATION;
  }

  @Override
  public List<StorageEntry> list(String folder) {
    return look(() -> world.disk.list(folder));
  }

  @Override
  public Optional<StorageEntry> stat(String path) {
    return look(() -> world.disk.stat(path));
  }

  @Override
  public Optional<byte[]> read(String path) {
    return look(() -> world.disk.read(path));
  }

  @Override
  public RandomInput open(String path) {
    world.damage.meet(actor, path);
    return look(() -> world.disk.open(path));
  }

  @Override
  public OutputStream create(String path) {
    OutputStream file = change("create", path, () -> world.disk.create(path));
    return new ByteArrayOutputStream() {
      private boolean isClosed;

      @Override
      public void close() {
        if (!isClosed) {
          isClosed = true;
          change("close", path, () -> flushTo(file, path));
        }
      }

      private boolean flushTo(OutputStream target, String path) {
        requireSpace(path);
        try (target) {
          writeTo(target);
          return true;
        } catch (IOException impossible) {
          throw new UncheckedIOException(impossible);
        }
      }
    };
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    return change(
        "create",
        path,
        () -> {
          requireSpace(path);
          return world.disk.createIfAbsent(path, content);
        });
  }

  @Override
  public boolean moveIfAbsent(String from, String to) {
    if (world.weather.movesByCopy()
        && from.endsWith(".staged")
        && world.dice.chance(world.weather.badRewrites() / 8)) {
      // On S3 a staged file is an open upload, which a lifecycle rule can abort.
      world.note(actor, "UPLOAD EXPIRED", from);
      delete(from);
      throw new StorageException("move", from, new NoSuchFileException(from));
    }
    return (world.weather.movesByCopy() && to.endsWith(".parquet"))
        ? copyThenDelete(from, to)
        : change("move", to, () -> world.disk.moveIfAbsent(from, to));
  }

  /** A copy can land after its source was deleted, and a bad store can cut it short. */
  private boolean copyThenDelete(String from, String to) {
    RandomInput source = open(from);
    boolean isCut = world.dice.chance(world.weather.badRewrites() / 4);
    byte[] bytes = new byte[(int) source.length() / (isCut ? 2 : 1)];
    source.readFully(0, bytes, 0, bytes.length);
    world.copiesUnderWay++;
    try {
      boolean isNew = change("create", to, () -> land(from, to, bytes));
      if (isNew) {
        delete(from);
      }
      return isNew;
    } finally {
      world.copiesUnderWay--;
    }
  }

  /**
   * No storage that Windrow accepts lets a copy land after its source was deleted. This one does,
   * to test the sweep, except after a rollback of Hudi's that leaves no record of the file to sweep
   * by.
   */
  private boolean land(String from, String to, byte[] bytes) {
    requireSpace(to);
    InstantTime plan = Reader.instantOf(to);
    // Nor for a plan whose time lives on, so that a late file would be read at once.
    if (!world.disk.exists(from)
        && (world.reader.isCompaction(plan)
            || world.reader.rollbacks().stream()
                .noneMatch(rollback -> rollback.files().contains(to)))) {
      throw new StorageException("move", from, new NoSuchFileException(from));
    }
    return world.disk.createIfAbsent(to, bytes);
  }

  @Override
  public boolean touch(String path) {
    return look(() -> world.disk.touch(path));
  }

  @Override
  public void backdate(String path, Instant modified) {
    actor.glance();
    world.disk.backdate(path, modified);
  }

  @Override
  public void delete(String path) {
    change(
        "delete",
        path,
        () -> {
          world.disk.delete(path);
          return true;
        });
  }

  /** A bulk can be cut short after any of its files. */
  @Override
  public void deleteFiles(Collection<String> paths) {
    for (List<String> left = new ArrayList<>(paths); !left.isEmpty(); ) {
      delete(left.remove(world.dice.between(0, left.size() - 1)));
    }
  }

  /** File by file and in any order, as real storage does it. */
  @Override
  public void deleteTree(String folder) {
    for (List<String> left = look(() -> world.disk.below(folder));
        !left.isEmpty();
        left = world.disk.below(folder)) {
      delete(world.dice.oneOf(left));
    }
    world.disk.deleteTree(folder);
  }

  @Override
  public void requireAtomicCreate() {
    if (world.weather.lacksAtomicCreate()) {
      throw new WindrowException("This storage has no atomic create-if-absent.");
    }
  }

  @Override
  public boolean supports(Capability capability) {
    return (capability == Capability.CONDITIONAL_CREATE && !world.weather.lacksAtomicCreate())
        || (capability == Capability.RENAME && !world.weather.movesByCopy());
  }

  private <T> T look(Supplier<T> call) {
    actor.glance();
    return call.get();
  }

  private <T> T change(String verb, String path, Supplier<T> call) {
    actor.step(verb, path, false);
    world.note(actor, verb, path);
    world.author = Optional.of(actor);
    T result;
    try {
      result = call.get();
    } finally {
      world.author = Optional.empty();
    }
    actor.step(verb, path, true);
    return result;
  }

  private void requireSpace(String path) {
    if (world.isDiskFull) {
      world.note(actor, "DISK FULL", path);
      throw new StorageException("write", path, new IOException("No space left on device"));
    }
  }
}
