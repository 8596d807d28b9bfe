package dev.windrow.client.input;

import static java.util.stream.Collectors.joining;

import dev.windrow.rewrite.batch.RowLimit;
import dev.windrow.rewrite.work.RewriteThreads;
import dev.windrow.table.Interrupts;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the inputs of one write as batches of one schema. */
public final class InputReader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(InputReader.class);

  private final SourceOpener sources;

  private final RewriteThreads workers;
  private final Map<RowInputSource, Schema> columnsOf = new LinkedHashMap<>();
  private final SchemaEvolution evolution;
  private final InputRequirements needs;

  private InputReader(
      List<Input> inputs, InputRequirements needs, SourceOpener sources, RewriteThreads workers) {
    this.sources = sources;

    this.workers = workers;
    this.needs = needs;
    this.evolution = new SchemaEvolution(needs.schema(), needs.required());
    for (Input input : inputs) {
      for (RowInputSource source : input.open(sources)) {
        source.columns(schema(), false).ifPresent(columns -> admit(source, columns));
      }
    }
  }

  /** Reads the columns of every input, and refuses an input that lacks a required one. */
  public static InputReader open(
      List<Input> inputs, InputRequirements needs, Settings settings, RewriteThreads workers) {
    SourceOpener sources = new SourceOpener(InputSettings.from(settings));
    try {
      return new InputReader(inputs, needs, sources, workers);
    } catch (RuntimeException | Error failure) {
      sources.close();
      throw failure;
    }
  }

  private void admit(RowInputSource source, Schema columns) {
    for (String column : needs.required()) {

      if (!FieldNameMatcher.has(columns, column)) {
        String names = columns.getFields().stream().map(Schema.Field::name).collect(joining(", "));
        throw new WindrowException(
            "%s: there is no column %s, which every row needs. Its columns are: %s."
                .formatted(source.firstPlace(), column, CoercionException.shorten(names, 400)));
      }
    }
    if (needs.takesWholeRows() && sources.settings().evolves()) {
      evolution.take(source.name(), columns);
    }
    columnsOf.put(source, columns);
  }

  /** Returns the required schema, with the columns that the inputs add or widen. */
  public Schema schema() {
    return evolution.schema();
  }

  /** Reads the rows in their order. It can be called once, and the action may keep each batch. */
  public void forEachBatch(Consumer<InputBatch> action) {
    InputRequirements agreed =
        new InputRequirements(schema(), needs.required(), needs.takesWholeRows());
    Consumer<InputBatch> withinLimit =
        batch -> RowLimit.ofHeap().check(batch.rows(), batch.places());
    Consumer<InputBatch> unlessStopped =
        withinLimit.andThen(action).andThen(batch -> Interrupts.check());
    columnsOf.forEach(
        (source, columns) -> {
          Predicate<String> has = path -> FieldNameMatcher.has(columns, path);
          source.read(new BatchSink(agreed, has, sources.settings(), workers, unlessStopped));
        });
    evolution.changes().forEach(change -> LOG.warn("{}", change));
    if (needs.takesWholeRows()) {
      columnsOf.forEach(this::warnOfMissingColumns);
    }
  }

  private void warnOfMissingColumns(RowInputSource source, Schema columns) {
    List<String> missing =
        needs.schema().getFields().stream()
            .filter(field -> field.schema().isNullable())
            .map(Schema.Field::name)
            .filter(name -> !FieldNameMatcher.has(columns, name) && !needs.filled().contains(name))
            .toList();
    if (!missing.isEmpty()) {
      LOG.warn(
          "{} lacks {}, so its rows have null there.",
          source.name(),
          CoercionException.shorten(String.join(", ", missing), 400));
    }
  }

  @Override
  public void close() {
    sources.close();
  }
}
