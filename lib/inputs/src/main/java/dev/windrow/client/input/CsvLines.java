package dev.windrow.client.input;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.RecordType;
import dev.windrow.table.WindrowException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.commons.io.input.SequenceReader;

/** Splits a CSV file into records by one delimiter, without interpreting them. */
record CsvLines(TextFile file, char delimiter) {
  private static final int MAX_FIELDS = 20_000;

  /** An added last line that reveals an unclosed quote. Decoded text has no lone surrogates. */
  private static final String END = "\uDC00\uDC00";

  /** One record, which a quoted field may carry over several lines. */
  record Line(long number, List<String> texts, BitSet quoted) {
    /** Counts the fields that are not blank. */
    int filled() {
      return (int) texts.stream().filter(text -> !text.isBlank()).count();
    }

    boolean isBlank() {
      return texts.stream().allMatch(String::isBlank);
    }
  }

  /** Goes through the records from a line on, until the action returns false. */
  void forEach(long firstLine, Predicate<Line> action) {
    Collector collector = new Collector();
    try (BufferedReader text = file.open()) {
      for (long line = 1; line < firstLine && text.readLine() != null; line++) {
        collector.skipped = line;
      }
      CsvReader<Line> records =
          CsvReader.builder()
              .fieldSeparator(delimiter)
              .skipEmptyLines(true)
              .allowExtraFields(true)
              .allowMissingFields(true)
              .trimWhitespacesAroundQuotes(true)
              .maxBufferSize(JsonTree.MAX_ROW_CHARACTERS)
              .build(collector, new SequenceReader(text, new StringReader("\n" + END)));
      for (Iterator<Line> lines = records.iterator(); lines.hasNext(); ) {
        Line line = lines.next();
        String last = line.texts().get(line.texts().size() - 1);
        if (last.equals(END)) {
          return;
        }
        if (last.endsWith(END)) {
          throw new CsvParseException(
              "the quote before '%s' is not closed"
                  .formatted(CoercionException.shorten(last.lines().findFirst().orElse(""), 40)));
        }
        if (!action.test(line)) {
          return;
        }
      }
    } catch (IOException failure) {
      throw InputBytes.unreadable(file.name(), failure);
    } catch (UncheckedIOException failure) {
      throw InputBytes.unreadable(file.name(), Objects.requireNonNull(failure.getCause()));
    } catch (CsvParseException malformed) {
      String reason =
          String.valueOf(Objects.requireNonNullElse(malformed.getCause(), malformed).getMessage());
      throw new Malformed(
          "%s, line %d, column %d: malformed CSV: %s."
              .formatted(
                  file.name(),
                  collector.line.number(),
                  collector.line.texts().size() + (malformed.getCause() == null ? 0 : 1),
                  reason.contains("buffer size")
                      ? "a quote is not closed, or the field has more than %d characters"
                          .formatted(JsonTree.MAX_ROW_CHARACTERS)
                      : reason.lines().findFirst().orElse("").replaceFirst("\\.$", "")),
          malformed);
    }
  }

  /** The text is not CSV, at least with this delimiter. */
  static final class Malformed extends WindrowException {
    Malformed(String message, Throwable cause) {
      super(message, cause);
    }
  }

  private static final class Collector extends CsvCallbackHandler<Line> {
    long skipped;
    Line line = new Line(1, List.of(), new BitSet());
    private long characters;

    @Override
    protected void beginRecord(long startingLine) {
      line = new Line(skipped + startingLine, new ArrayList<>(line.texts().size()), new BitSet());
      characters = 0;
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
      characters += length;
      if (line.texts().size() == MAX_FIELDS || characters > JsonTree.MAX_ROW_CHARACTERS) {
        throw new CsvParseException(
            "the row has more than %d fields or %d characters"
                .formatted(MAX_FIELDS, JsonTree.MAX_ROW_CHARACTERS));
      }
      line.quoted().set(line.texts().size(), quoted);
      line.texts().add(new String(buffer, offset, length));
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {}

    @Override
    protected void setEmpty() {}

    @Override
    protected RecordType getRecordType() {
      return line.texts().isEmpty() ? RecordType.EMPTY : RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return line.texts().size();
    }

    @Override
    protected Line buildRecord() {
      return line;
    }
  }
}
