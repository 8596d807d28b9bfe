package dev.windrow.table.storage;

import java.io.IOException;
import java.io.OutputStream;

/** The stream of a file that waits in a staging folder. It has no buffer of its own. */
public abstract class StagedOutput extends OutputStream {
  /** Says that the footer begins with the next byte. */
  public abstract void beginFooter();

  /** Wraps the stream of a file that can be read whole, so that its footer needs no mark. */
  public static StagedOutput of(OutputStream file) {
    return new StagedOutput() {
      @Override
      public void beginFooter() {}

      @Override
      public void write(int value) throws IOException {
        file.write(value);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        file.write(bytes, offset, length);
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }
}
