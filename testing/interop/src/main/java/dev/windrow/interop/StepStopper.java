package dev.windrow.interop;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Permission;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/**
 * Holds a process still once it has changed a local table so many times, until a test kills it. It
 * is a security manager because that sees each write of the JDK's, and so those that Hudi's library
 * makes to the metadata table too.
 */
@SuppressWarnings("removal")
public final class StepStopper extends SecurityManager {
  static final String TABLE = "windrow.stop.table";
  static final String STEP = "windrow.stop.step";
  static final String SIGNAL = "windrow.stop.signal";

  /** Checksums, drafts and temporary names come and go as parts of another file's step. */
  private static final Pattern PASSING = Pattern.compile("draft-.*|.*\\.(crc|tmp)");

  private final String table = System.getProperty(TABLE);
  private final String signal = System.getProperty(SIGNAL);
  private int stepsLeft = Integer.getInteger(STEP);
  private Map<String, Long> files = list();

  @Override
  public void checkPermission(Permission permission) {}

  @Override
  public void checkPermission(Permission permission, Object context) {}

  @Override
  public void checkRead(String file) {}

  @Override
  public void checkWrite(String file) {
    beforeChange(file);
  }

  @Override
  public void checkDelete(String file) {
    beforeChange(file);
  }

  /** The thread that stops keeps the monitor, so no other changes the table either. */
  private synchronized void beforeChange(String file) {
    if (!file.startsWith(table)) {
      return;
    }
    Map<String, Long> before = files;
    files = list();
    if (!files.equals(before) && --stepsLeft == 0) {
      try {
        Files.createFile(Path.of(signal));
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
      while (true) {
        LockSupport.park();
      }
    }
  }

  private Map<String, Long> list() {
    Map<String, Long> sizes = new TreeMap<>();
    list(new File(table), sizes);
    return sizes;
  }

  private static void list(File entry, Map<String, Long> sizes) {
    File[] children = entry.listFiles();
    if (children != null) {
      for (File child : children) {
        list(child, sizes);
      }
    } else if (!PASSING.matcher(entry.getName()).matches()) {
      sizes.put(entry.getPath(), entry.length());
    }
  }
}
