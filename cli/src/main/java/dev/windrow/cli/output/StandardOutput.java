package dev.windrow.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;

/** The process's output as text in UTF-8, which also takes bytes that are encoded already. */
public final class StandardOutput extends PrintWriter {
  private final PrintStream bytes;

  public StandardOutput(PrintStream bytes) {
    super(bytes, true, UTF_8);
    this.bytes = bytes;
  }

  /** Like the other methods it reports a failure only through {@link #checkError}. */
  public void writeEncoded(ByteArrayOutputStream text) throws IOException {
    flush();
    text.writeTo(bytes);
  }
}
