package dev.windrow.client.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.client.input.InputBatch;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.table.PartitionValues;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes partition paths, and checks that each names a visible folder inside the table.
 *
 * @param times by name, the fields whose folders are formatted times
 */
public record PartitionPaths(
    List<FieldText> fields,
    Map<String, TimePartition> times,
    Optional<DerivedColumn> derived,
    boolean isHiveStyle,
    boolean isUrlEncoded,
    TimestampText timestamps) {
  private static final String ESCAPED = "\"#%'*/:=?\\\u007f{[]^";
  private static final int MAX_NAME_BYTES = 255;
  private static final int MAX_DEPTH = 32;

  /** The rows with their derived partition column filled, if the table has one. */
  public InputBatch withDerivedColumn(InputBatch input) {
    return derived.map(column -> column.fill(input)).orElse(input);
  }

  /** Whether the input names partitions. Refuses one that has only some of their columns. */
  public boolean areIn(InputBatch input) {
    List<String> missing =
        fields.stream().map(FieldText::name).filter(name -> !input.has(name)).toList();
    if (!missing.isEmpty() && missing.size() < fields.size()) {
      throw input.fault(
          0,
          missing.get(0),
          "it is missing. Give every partition column, or none to delete the key from every"
              + " partition");
    }
    return missing.isEmpty();
  }

  /**
   * Groups the wanted rows by partition, ascending, with partitions in order of first occurrence.
   */
  public Map<String, int[]> split(InputBatch input, IntPredicate wanted) {
    Map<String, IntStream.Builder> rows = new LinkedHashMap<>();
    for (int row = 0; row < input.rows().rows(); row++) {
      if (!wanted.test(row)) {
        continue;
      }
      String path = pathOf(input.rows(), row);
      IntStream.Builder known = rows.get(path);
      if (known == null) {
        Optional<RowFault> fault = faultOf(input.rows(), row);
        if (fault.isPresent()) {
          throw fault.get().at(input, row);
        }
        known = IntStream.builder();
        rows.put(path, known);
      }
      known.add(row);
    }
    Map<String, int[]> partitions = new LinkedHashMap<>();
    rows.forEach((path, numbers) -> partitions.put(path, numbers.build().toArray()));
    return partitions;
  }

  /** A row's path, which is unchecked, or null if the row has a time that cannot be read. */
  public @Nullable String pathOf(RowBatch batch, int row) {
    try {
      return of(batch, row);
    } catch (IllegalArgumentException | ArithmeticException noTime) {
      return null;
    }
  }

  /** Says why a row's values name no usable partition, if they do not. */
  public Optional<RowFault> faultOf(RowBatch batch, int row) {
    for (FieldText field : fields) {
      try {
        Optional<String> flaw =
            flaw(folder(field, batch, row), times.containsKey(field.name()) || isDerived(field));
        if (flaw.isPresent()) {
          return Optional.of(
              new RowFault(
                  field.name(),
                  "'%s' cannot name a partition's folder, because %s"
                      .formatted(field.in(batch, row), flaw.get())));
        }
      } catch (IllegalArgumentException | ArithmeticException noTime) {
        return Optional.of(
            new RowFault(
                (isDerived(field) ? derived.orElseThrow().source() : field).name(),
                "it is no time that a partition can be made from. " + noTime.getMessage()));
      }
    }
    return Optional.empty();
  }

  /** Returns the style of the timestamp in a stored partition's path, if it has one. */
  Optional<TimestampText.Style> styleOf(String path) {
    List<String> folders = List.of(path.split("/", -1));
    return IntStream.range(0, folders.size() == fields.size() ? fields.size() : 0)
        .filter(i -> fields.get(i).isInstant() && !times.containsKey(fields.get(i).name()))
        .mapToObj(folders::get)
        .filter(folder -> !folder.endsWith(PartitionValues.NULL_VALUE))
        .findFirst()
        .map(TimestampText.Style::ofFolder);
  }

  String of(RowBatch batch, int row) {
    String path = "";
    for (FieldText field : fields) {
      path = path.isEmpty() ? folder(field, batch, row) : path + "/" + folder(field, batch, row);
    }
    return path;
  }

  private String folder(FieldText field, RowBatch batch, int row) {
    TimePartition time = times.get(field.name());
    String text =
        isDerived(field)
            ? derived.orElseThrow().of(batch, row)
            : time == null ? timestamps.of(field, batch, row) : time.of(batch, row);
    String value =
        text == null || text.isEmpty()
            ? PartitionValues.NULL_VALUE
            : isUrlEncoded || (time == null && timestamps.escapes(field)) ? escape(text) : text;
    return isHiveStyle ? field.name() + "=" + value : value;
  }

  private boolean isDerived(FieldText field) {
    return derived.isPresent() && derived.get().column().leaf().index() == field.leaf().index();
  }

  private Optional<String> flaw(String folder, boolean hasFixedDepth) {
    List<String> names = List.of(folder.split("/", -1));
    if (names.stream().anyMatch(name -> name.isEmpty() || name.startsWith("."))) {
      return Optional.of("that folder would be hidden or lie outside the table");
    }
    if (folder.chars().anyMatch(unit -> unit == 0 || unit == '\n' || unit == '\r')) {
      return Optional.of("it has a line break or a zero byte");
    }
    if (names.size() > 1 && fields.size() > 1 && !hasFixedDepth) {
      return Optional.of("its slash would shift the other partition columns");
    }
    return names.size() > MAX_DEPTH
            || names.stream().anyMatch(name -> name.getBytes(UTF_8).length > MAX_NAME_BYTES)
        ? Optional.of(
            "the limits are %d bytes for a name and %d levels".formatted(MAX_NAME_BYTES, MAX_DEPTH))
        : Optional.empty();
  }

  private static String escape(String value) {
    StringBuilder escaped = new StringBuilder(value.length());
    for (int i = 0; i < value.length(); i++) {
      char unit = value.charAt(i);
      if (unit < ' ' || ESCAPED.indexOf(unit) >= 0) {
        escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) unit));
      } else {
        escaped.append(unit);
      }
    }
    return escaped.toString();
  }
}
