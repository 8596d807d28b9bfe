package dev.windrow.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** A copy of a table for one run to rewrite, and the check of what that run made. */
final class Trial implements AutoCloseable {
  private final String digest;
  private final Path table;
  private final List<Path> inputs;

  Trial(Fixture fixture, Path table) throws IOException {
    Folders.copyTable(fixture.folder(), table);
    this.digest = fixture.digest();
    this.table = table;
    this.inputs = LocalTables.liveFiles(table);
  }

  Path table() {
    return table;
  }

  List<Path> inputs() {
    return inputs;
  }

  /** Checks the table as it is now. */
  Output verify(Work work) throws IOException, SQLException {
    return verify(work, LocalTables.liveFiles(table));
  }

  /** Throws unless these files replace every input, and hold the same rows in gzip and in order. */
  Output verify(Work work, List<Path> files) throws IOException, SQLException {
    return verify(work, files, "gzip");
  }

  /** The same for another codec. */
  Output verify(Work work, List<Path> files, String codec) throws IOException, SQLException {
    if (!Collections.disjoint(Set.copyOf(inputs), files)) {
      throw new IllegalStateException("The run left input files of " + table + " as they were.");
    }
    String found = Rows.digest(files);
    if (!found.equals(digest)) {
      throw new IllegalStateException(
          "The run turned %s into %s in %s.".formatted(digest, found, table));
    }
    if (work == Work.SORT) {
      Rows.requireSorted(files, work.columns());
    }
    return Output.of(files, codec);
  }

  @Override
  public void close() throws IOException {
    Folders.delete(table);
  }
}
