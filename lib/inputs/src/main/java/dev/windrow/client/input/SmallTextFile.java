package dev.windrow.client.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.table.Numbers;
import dev.windrow.table.settings.Settings;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Reads a whole file of text, in the same encodings as an input of rows. */
public final class SmallTextFile {
  private SmallTextFile() {}

  /** Refuses a file above a size before it reads any of it. */
  public static String read(Path file, int maxBytes, Settings settings) {
    try {
      BasicFileAttributes kind = Files.readAttributes(file, BasicFileAttributes.class);
      if (!kind.isRegularFile()) {
        throw InputBytes.refusal(file.toString(), "it is not a regular file");
      }
      if (kind.size() > maxBytes) {
        throw InputBytes.refusal(
            file.toString(), "it is past the limit of " + Numbers.count(maxBytes, "byte"));
      }
      InputBytes bytes = new InputBytes(file.toString(), file, /* isGzipped= */ false);
      StringWriter text = new StringWriter();
      try (Reader reader =
          TextFile.of(bytes, settings.get(InputSettings.ENCODING).orElse(UTF_8)).open()) {
        reader.transferTo(text);
      }
      return text.toString();
    } catch (IOException failure) {
      throw InputBytes.unreadable(file.toString(), failure);
    }
  }
}
