package dev.windrow.cli.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.cli.output.StandardOutput;
import dev.windrow.table.WindrowException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** Buffers standard output, and throws when it can no longer be written. */
final class RowOutput extends Writer {
  private static final int BUFFER_CHARS = 64 << 10;
  private static final int FILE_TYPE_BITS = 0xF000;
  private static final Set<Integer> PIPE_AND_SOCKET = Set.of(0x1000, 0xC000);

  /** The reader of the pipe has closed it, as {@code head} does. */
  static final class PipeClosedException extends RuntimeException {}

  private final PrintWriter out;
  private final StringBuilder buffer = new StringBuilder();

  RowOutput(PrintWriter out) {
    this.out = out;
  }

  @Override
  public void write(char[] text, int offset, int length) {
    if (buffer.append(text, offset, length).length() >= BUFFER_CHARS) {
      flush();
    }
  }

  void line(String text) {
    if (buffer.append(text).append('\n').length() >= BUFFER_CHARS) {
      flush();
    }
  }

  /** Writes whole lines of UTF-8. */
  void write(ByteArrayOutputStream lines) {
    flush();
    try {
      if (out instanceof StandardOutput direct) {
        direct.writeEncoded(lines);
      } else {
        out.write(lines.toString(UTF_8));
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  @Override
  public void flush() {
    out.append(buffer);
    buffer.setLength(0);
    if (out.checkError()) {
      throw isPipe()
          ? new PipeClosedException()
          : new WindrowException(
              "Cannot write to standard output, so the rows are not all there. Is the disk full?");
    }
  }

  /** A PrintWriter does not tell a closed pipe from a full disk. */
  private static boolean isPipe() {
    try {
      return Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") instanceof Integer mode
          && PIPE_AND_SOCKET.contains(mode & FILE_TYPE_BITS);
    } catch (IOException | UnsupportedOperationException unknown) {
      return false;
    }
  }

  @Override
  public void close() {
    flush();
  }
}
