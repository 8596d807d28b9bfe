package dev.windrow.client.input;

import java.util.Optional;
import java.util.function.Consumer;
import org.apache.avro.Schema;

/** The rows of a text, which can be gone through several times. */
interface TextRows {
  /**
   * Finds the layout, with the help of the columns that are expected, and returns the header if
   * there is one.
   */
  Optional<Fields> header(Schema known);

  void forEach(Consumer<Fields> action);

  /** Whether 1.234 may well be a thousand and more, as in files with semicolons. */
  boolean suggestsDecimalComma();
}
