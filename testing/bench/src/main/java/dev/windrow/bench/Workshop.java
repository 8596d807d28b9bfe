package dev.windrow.bench;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;

/** The work folder, which one run has to itself, and what the parts of that run share. */
final class Workshop implements AutoCloseable {
  /** Raised when a recipe changes, so that older tables are not taken for today's. */
  private static final int RECIPES_VERSION = 1;

  /** How often the comparisons with a target of speed are run. The median counts. */
  static final int RUNS = 3;

  private final Path folder;
  private final double scale;
  private final Report report;
  private final FileChannel lock;
  private final Map<String, Usage> measured = new HashMap<>();
  private int scratchNames;

  Workshop(Path folder, double scale, Report report) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.scale = scale;
    this.report = report;
    this.lock =
        FileChannel.open(
            folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (lock.tryLock() == null) {
      lock.close();
      throw new IOException("Another benchmark is using " + folder + ".");
    }
    Folders.delete(scratchFolder());
    Files.createDirectories(scratchFolder());
  }

  Report report() {
    return report;
  }

  int scaled(int full) {
    return Math.toIntExact(Math.max(1, Math.round(full * scale)));
  }

  /** A path that nothing uses yet. What is left there goes when the next run starts. */
  Path scratch(String name) {
    return scratchFolder().resolve(++scratchNames + "-" + name);
  }

  /**
   * The table as an earlier run left it, or made now. The file beside it shows that it is whole.
   */
  Fixture fixture(Recipe recipe) throws IOException, InterruptedException, SQLException {
    Path table = folder.resolve("tables-" + RECIPES_VERSION).resolve(recipe + "-at-" + scale);
    Path seal = Path.of(table + ".made");
    if (!Files.exists(seal)) {
      report.progress("Making " + table + ".");
      Folders.delete(table);
      recipe.make(table, this);
      Files.writeString(seal, recipe.isRead() ? Rows.digest(LocalTables.liveFiles(table)) : "");
    }
    return new Fixture(table, Files.readString(seal));
  }

  Trial trial(Recipe recipe) throws IOException, InterruptedException, SQLException {
    return new Trial(fixture(recipe), scratch(recipe.toString()));
  }

  /** Takes a measurement that two parts need only once. */
  Usage once(String name, Callable<Usage> measurement) throws Exception {
    Usage usage = measured.get(name);
    if (usage == null) {
      usage = measurement.call();
      measured.put(name, usage);
    }
    return usage;
  }

  private Path scratchFolder() {
    return folder.resolve("scratch");
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
