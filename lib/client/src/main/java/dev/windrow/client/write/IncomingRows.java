package dev.windrow.client.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.client.Operation;
import dev.windrow.client.index.IndexScope;
import dev.windrow.client.input.InputBatch;
import dev.windrow.client.key.FieldText;
import dev.windrow.client.key.KeyScheme;
import dev.windrow.client.key.RowFault;
import dev.windrow.rewrite.batch.RowBatch;
import dev.windrow.rewrite.batch.RowPacker;
import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.rewrite.schema.MetaColumns;
import dev.windrow.rewrite.slice.LogRecord;
import dev.windrow.rewrite.slice.MergePrecedence;
import dev.windrow.rewrite.slice.PartialRows;
import dev.windrow.rewrite.slice.RowRanks;
import dev.windrow.rewrite.sort.PairCursor;
import dev.windrow.rewrite.sort.PairSorter;
import dev.windrow.table.MergeRules;
import dev.windrow.table.log.DeleteBlock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** The rows of an insert, upsert or delete, sorted by where to look for them and then by key. */
final class IncomingRows implements AutoCloseable {

  /** The scope of a key that may be in any partition. No partition has this path. */
  private static final String EVERYWHERE = "/";

  /**
   * Changes that fit in memory together. In an upsert or a delete, each key occurs once.
   *
   * @param partition where their keys may be stored; empty for any partition
   */
  record Chunk(Optional<String> partition, List<IncomingRow> changes) {
    List<String> keys() {
      return changes.stream().map(IncomingRow::key).toList();
    }
  }

  private final WriteContext context;
  private final boolean looksForKeys;
  private final Optional<MergePrecedence> precedence;
  private final Optional<MergeRules.DeleteMarker> deleteMarker;
  private final KeyScheme scheme;
  private final boolean isGlobal;
  private final boolean acrossPartitions;
  private final List<LeafColumn> ordering;
  private final RowPacker packer;
  private final PairSorter sorter;

  /**
   * Creates an empty set of rows.
   *
   * @param rules empty for an insert that combines no rows and looks for no keys
   * @param incoming the columns of the batches, which for a delete are not all the table's
   * @param stream present if the rows are ingested
   */
  IncomingRows(
      WriteContext context,
      Optional<MergeRules> rules,
      FileSchema incoming,
      Optional<IngestMode> stream) {
    this.acrossPartitions = stream.equals(Optional.of(IngestMode.GLOBAL_UPSERT));
    this.context = context;
    this.looksForKeys = rules.isPresent();
    Optional<MergeRules> ranking = rules.filter(given -> context.operation() != Operation.DELETE);
    ranking.ifPresent(
        given ->
            given
                .orderingFields()
                .forEach(field -> FieldText.find(incoming, field, "ordering", context::refusal)));
    this.precedence =
        ranking
            .map(given -> MergePrecedence.of(context.table(), incoming))
            .map(rule -> stream.isPresent() ? rule.withinStream() : rule.withinWrite());
    this.deleteMarker = MergeRules.deleteMarkerOf(context.table());
    this.scheme = context.scheme().over(context.table(), incoming);
    this.isGlobal = rules.isPresent() && (acrossPartitions || IndexScope.isGlobal(context.table()));
    this.ordering = precedence.map(MergePrecedence::ranksOfStored).orElse(RowRanks.NONE).columns();

    this.packer = RowPacker.ofNewRows(incoming);
    this.sorter = context.newSorter();
  }

  /** The columns in which every row needs a value. */
  List<LeafColumn> ordering() {
    return ordering;
  }

  boolean looksForKeys() {
    return looksForKeys;
  }

  void add(InputBatch given) {
    InputBatch input = scheme.partitions().withDerivedColumn(given);
    RowBatch batch = input.rows();
    scheme.keys().fill(input);
    boolean deletesAll = context.operation() == Operation.DELETE;
    boolean namesPartitions = !deletesAll || scheme.partitions().areIn(input);
    byte[][] ranks = ranks(input);
    IntPredicate deletes = deletesAll ? row -> true : batch.markedAsDeleted(deleteMarker);
    Map<String, int[]> partitions =
        namesPartitions
            ? scheme.partitions().split(input, row -> !(acrossPartitions && deletes.test(row)))
            : Map.of("", batch.everyRow());
    String[] partitionOf = new String[batch.rows()];
    Arrays.fill(partitionOf, "");
    partitions.forEach(
        (partition, rows) -> Arrays.stream(rows).forEach(row -> partitionOf[row] = partition));
    for (int row = 0; row < batch.rows(); row++) {
      String key = batch.indexed(MetaColumns.RECORD_KEY).text(row);
      String scope = isGlobal || !namesPartitions ? EVERYWHERE : partitionOf[row];
      LogRecord record =
          deletes.test(row)
              ? delete(batch, row, ranks[row])
              : new LogRecord(LogRecord.Kind.ROW, ranks[row], packer.pack(batch, row));
      IncomingRow change = new IncomingRow(key, partitionOf[row], record);
      sorter.add((scope + '\0' + (looksForKeys() ? key : "")).getBytes(UTF_8), change.encode());
    }
  }

  /** Reads the rows in chunks, with only the winning change of each key. It can be repeated. */
  void forEachChunk(Consumer<Chunk> action) {
    PairCursor cursor = new PairCursor(sorter);
    BinaryOperator<IncomingRow> combine = combiner();
    while (cursor.key().isPresent()) {
      Optional<String> scope = nextScope(cursor);
      List<IncomingRow> changes = new ArrayList<>();
      for (long bytes = 0;
          bytes < context.engine().shareOfMemory() && nextScope(cursor).equals(scope); ) {
        IncomingRow change = takeWinner(cursor.valuesOf(cursor.key().orElseThrow()), combine);
        changes.add(change);
        bytes += change.bytesHeld();
      }
      action.accept(new Chunk(scope.filter(path -> !path.equals(EVERYWHERE)), changes));
    }
  }

  @Override
  public void close() {
    sorter.close();
  }

  private LogRecord delete(RowBatch batch, int row, byte[] rank) {
    return precedence
        .map(
            known ->
                new LogRecord(
                    LogRecord.Kind.MARKED_ROW, rank, orderingOfDelete(known.ranks(), batch, row)))
        .orElseGet(() -> new LogRecord(LogRecord.Kind.DELETE, rank, DeleteBlock.always()));
  }

  private static byte[] orderingOfDelete(RowRanks ranks, RowBatch batch, int row) {
    return ranks.ordering().stream().allMatch(leaf -> batch.indexed(leaf.index()).hasValue(row))
        ? ranks.deleteOrderingOf(batch, row)
        : DeleteBlock.always();
  }

  private BinaryOperator<IncomingRow> combiner() {
    if (precedence.isEmpty()) {
      return (earlier, later) -> later;
    }
    MergePrecedence rule = precedence.get();
    FileSchema schema = context.fileSchema();
    PartialRows cells = new PartialRows(schema, RowPacker.columnsOfNewRows(schema), rule.rules());
    return (earlier, later) -> {
      LogRecord winner = rule.combine(earlier.change(), later.change(), cells);
      boolean isLater = Arrays.equals(winner.rank(), later.rank());
      return new IncomingRow(later.key(), (isLater ? later : earlier).partition(), winner);
    };
  }

  private IncomingRow takeWinner(Iterator<byte[]> versions, BinaryOperator<IncomingRow> combine) {
    IncomingRow winner = IncomingRow.decode(versions.next());
    while (looksForKeys && versions.hasNext()) {
      winner = combine.apply(winner, IncomingRow.decode(versions.next()));
    }
    return winner;
  }

  private static Optional<String> nextScope(PairCursor cursor) {
    return cursor
        .key()
        .map(key -> new String(key, UTF_8))
        .map(key -> key.substring(0, key.indexOf('\0')));
  }

  private byte[][] ranks(InputBatch input) {
    for (int row = 0; row < input.rows().rows(); row++) {
      Optional<RowFault> fault = RowValidator.missing(ordering, input.rows(), row);
      if (fault.isPresent()) {
        throw fault.get().at(input, row);
      }
    }
    return precedence.map(MergePrecedence::ranks).orElse(RowRanks.NONE).of(input.rows());
  }
}
