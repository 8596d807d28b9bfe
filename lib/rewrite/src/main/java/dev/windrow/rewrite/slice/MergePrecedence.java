package dev.windrow.rewrite.slice;

import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.MergeRules;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.schema.LogicalTypeAnnotation;

/**
 * Decides which version of a row a reader sees. As in Hudi, a key's log records compete among
 * themselves first, and only their winner is compared with the base file's row.
 *
 * @param deletesOverrideLogs whether a delete block beats every earlier log record, as it does
 *     before version 9 if its ordering value is text
 */
public record MergePrecedence(MergeRules rules, RowRanks ranks, boolean deletesOverrideLogs) {
  /** Refuses a table whose rows only user code can merge. */
  public static MergePrecedence of(Table table, FileSchema schema) {
    MergeRules rules = MergeRules.of(table);
    // Hudi can record a precombine field that the table lacks, and then lets the later write win.
    List<LeafColumn> ordering =
        rules.orderingFields().stream().flatMap(field -> leafOf(schema, field).stream()).toList();
    Optional<LeafColumn> position =
        rules
            .positionField()
            .map(
                field ->
                    leafOf(schema, field)
                        .orElseThrow(
                            () ->
                                new WindrowException(
                                    "Cannot merge the rows of %s: its payload ranks them by the column %s, which its schema lacks."
                                        .formatted(table.location(), field))));
    return new MergePrecedence(
        rules,
        new RowRanks(
            ordering.size() == rules.orderingFields().size() ? ordering : List.of(),
            position,
            rules.againstStored() == MergeRules.Ranking.MYSQL_POSITION),
        !table.version().ranksDeletesByText()
            && ordering.stream()
                .anyMatch(
                    leaf ->
                        LogicalTypeAnnotation.stringType()
                            .equals(leaf.type().getLogicalTypeAnnotation())));
  }

  private static Optional<LeafColumn> leafOf(FileSchema schema, String field) {
    return schema.scalar(field).map(node -> schema.leaf(node.firstLeaf()));
  }

  /** Whether a version replaces an earlier one by its ordering values, which it does on a tie. */
  public static boolean follows(byte[] rank, byte[] earlierRank) {
    return rank.length == 0 || Arrays.compareUnsigned(rank, earlierRank) >= 0;
  }

  public static byte[] higher(byte[] rank, byte[] other) {
    return Arrays.compareUnsigned(rank, other) >= 0 ? rank : other;
  }

  /** The precedence among the rows of one write, which Hudi combines before it stores any. */
  public MergePrecedence withinWrite() {
    return rules.inLogs() != MergeRules.LogRule.PAYLOAD
        ? this
        : withLogRule(MergeRules.LogRule.PRECOMBINE);
  }

  /**
   * The precedence among a stream's changes in one write. Unlike Hudi it fills Debezium's
   * placeholder from the earlier change, so that the result does not depend on where the commits
   * fall.
   */
  public MergePrecedence withinStream() {
    boolean needsPayload =
        rules.inLogs() != MergeRules.LogRule.MERGE_MODE
            && rules
                .filling()
                .filter(filling -> filling.gap() == MergeRules.Gap.PLACEHOLDER)
                .isPresent();
    return needsPayload ? withLogRule(MergeRules.LogRule.PAYLOAD) : withinWrite();
  }

  private MergePrecedence withLogRule(MergeRules.LogRule inLogs) {
    return new MergePrecedence(
        new MergeRules(
            rules.orderingFields(),
            rules.againstStored(),
            inLogs,
            rules.deleteMarker(),
            rules.filling()),
        ranks,
        deletesOverrideLogs);
  }

  /** Ranks the rows of a base file, if anything is ever compared with them. */
  public RowRanks ranksOfStored() {
    return rules.againstStored() != MergeRules.Ranking.NONE
            || rules.inLogs() == MergeRules.LogRule.PAYLOAD
        ? ranks
        : RowRanks.NONE;
  }

  /** The rank that a later log record must reach to replace this one. */
  public byte[] rankToBeat(LogRecord record) {
    return isUnrankedDelete(record) ? LogRecord.NOTHING : record.rank();
  }

  /** Whether the winner of the logs replaces a base file's row of this rank. */
  public boolean beatsBase(LogRecord record, byte[] baseRank) {
    if (record.kind() == LogRecord.Kind.DELETE) {
      return isUnrankedDelete(record) || followsInOrder(record.rank(), baseRank);
    }
    return (record.deletes() && rules.isPartialUpdatePayload())
        || beatsRow(record.rank(), baseRank);
  }

  /** Returns the winner of two log records, with whatever it takes from the loser. */
  public LogRecord combine(LogRecord earlier, LogRecord later, PartialRows cells) {
    boolean areRows = !earlier.deletes() && !later.deletes();
    boolean laterWins =
        (areRows && rules.inLogs() == MergeRules.LogRule.PAYLOAD)
            ? beatsRow(later.rank(), earlier.rank())
            : (deletesOverrideLogs && later.kind() == LogRecord.Kind.DELETE)
                || followsInOrder(later.rank(), rankToBeat(earlier));
    LogRecord winner = laterWins ? later : earlier;
    LogRecord loser = laterWins ? earlier : later;
    if (winner.kind() == LogRecord.Kind.PARTIAL_ROW && areRows) {
      return cells.over(winner, loser);
    }
    return areRows
            && loser.kind() == LogRecord.Kind.ROW
            && fillsInLogs()
            && (laterWins || takesLateRows())
        ? new LogRecord(
            LogRecord.Kind.ROW,
            winner.rank(),
            cells.gaps().fill(winner.body(), loser.body(), !laterWins))
        : winner;
  }

  /** Whether a row that loses still fills the gaps of the one that stays. */
  boolean takesLateRows() {
    return rules.filling().filter(MergeRules.Filling::takesLateRows).isPresent();
  }

  private boolean fillsInLogs() {
    return rules.filling().isPresent()
        && (rules.inLogs() != MergeRules.LogRule.PRECOMBINE || rules.isPartialUpdatePayload());
  }

  private boolean isUnrankedDelete(LogRecord record) {
    return record.kind() == LogRecord.Kind.DELETE
        && rules.inLogs() == MergeRules.LogRule.PRECOMBINE;
  }

  private boolean beatsRow(byte[] rank, byte[] storedRank) {
    return switch (rules.againstStored()) {
      case NONE -> true;
      case ORDERING_FIELDS -> followsInOrder(rank, storedRank);
      case POSTGRES_LSN -> follows(ranks.positionIn(rank), ranks.positionIn(storedRank));
      case MYSQL_POSITION ->
          rank.length == 0
              || Arrays.compareUnsigned(ranks.positionIn(rank), ranks.positionIn(storedRank)) > 0;
    };
  }

  private boolean followsInOrder(byte[] rank, byte[] earlierRank) {
    return follows(ranks.orderingIn(rank), ranks.orderingIn(earlierRank));
  }
}
