package dev.windrow.client.write;

import dev.windrow.client.index.KeyLookup;
import dev.windrow.client.key.RecordKeys;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.rewrite.slice.MergePrecedence;
import dev.windrow.rewrite.slice.RowRanks;
import dev.windrow.rewrite.slice.SliceReader;
import dev.windrow.table.Interrupts;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.timeline.TimelineInstant;
import dev.windrow.table.view.FileGroupClaims;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Routes each incoming row by looking up its key in the table's files. */
final class RowRouter implements Router {
  private final WriteContext context;
  private final IncomingRows changes;
  private final WriteSnapshot snapshot;
  private final boolean finishesCompactions;
  private final Optional<MergePrecedence> precedence;
  private final Set<Optional<String>> searched = new HashSet<>();

  /** A base file's row that a log has deleted. */
  private record DeletedRow(FileSlice slice, KeyLookup.Match match) {}

  RowRouter(WriteContext context, IncomingRows changes, WriteSnapshot snapshot) {
    this.context = context;
    this.changes = changes;
    this.snapshot = snapshot;
    this.precedence =
        changes.looksForKeys()
            ? Optional.of(MergePrecedence.of(context.table(), context.fileSchema()))
            : Optional.empty();
    this.finishesCompactions = context.table().settings().get(ClientSettings.FINISHES_COMPACTIONS);
  }

  @Override
  public void route(RowRoutes routes) {
    KeyLookup lookup = lookup(snapshot);
    changes.forEachChunk(
        chunk -> {
          Interrupts.check();
          BitSet settled = new BitSet();
          BitSet won = new BitSet();
          Map<Integer, DeletedRow> deletedRows = new HashMap<>();
          if (changes.looksForKeys()) {
            searched.add(chunk.partition());
            if (context.writesLogs()) {
              slices(snapshot, chunk.partition()).forEach(this::requireNoDoubt);
            }
            lookup.find(
                chunk.keys(),
                slices(snapshot, chunk.partition()),
                (slice, matches) -> {
                  requireNoDoubt(slice);
                  if (hasPayload()) {
                    pass(chunk, slice, live(matches), won, routes);
                    settled.or(won);
                  } else {
                    apply(chunk, slice, live(matches), settled, won, routes);
                  }
                  for (KeyLookup.Match match : matches) {
                    IncomingRow change = chunk.changes().get(match.wanted());
                    if (match.isDeleted()
                        && (stays(change, slice) || (hasPayload() && change.deletes()))) {
                      deletedRows.put(match.wanted(), new DeletedRow(slice, match));
                    }
                  }
                });
          }
          routes.outdated += settled.stream().filter(change -> !won.get(change)).count();
          for (int i = settled.nextClearBit(0);
              i < chunk.changes().size();
              i = settled.nextClearBit(i + 1)) {
            IncomingRow change = chunk.changes().get(i);
            DeletedRow deletedRow = deletedRows.get(i);
            if (deletedRow != null && !hasPayload()) {
              bringBack(change, deletedRow, routes);
            } else if (deletedRow != null && deletedRow.match.isInBaseFile()) {
              routes.mergeWithDeleted(
                  deletedRow.slice, change, deletedRow.match.firstDelete().orElseThrow());
            } else if (!change.deletes()) {
              routes.insert(change);
            }
          }
        });
  }

  /**
   * Hudi compares only file groups, so two of its writers can both add one key. Here new files are
   * searched as well.
   */
  @Override
  public Optional<String> conflict(RowRoutes routes, WriteSnapshot then, WriteSnapshot now) {
    if (now.equals(then)) {
      return Optional.empty();
    }
    Predicate<FileGroupId> isUnchanged = now.unchangedSince(then);
    return routes.slices().stream()
        .map(FileSlice::group)
        .filter(isUnchanged.negate())
        .findFirst()
        .map("another commit changed the file group %s meanwhile"::formatted)
        .or(() -> hasNewRows(then, now) ? keyInNewFiles(now, isUnchanged) : Optional.empty());
  }

  /** Change queries take a new base file for inserts alone, unless a change file says otherwise. */
  @Override
  public void chooseSmallFiles(RowRoutes routes, WriteSnapshot now, FileGroupClaims claims) {
    if (!context.table().properties().capturesChanges()) {
      SmallFileSelector.choose(context, routes, now, claims);
    }
  }

  /** A table service moves keys to new files, but only a write can add one. */
  private static boolean hasNewRows(WriteSnapshot then, WriteSnapshot now) {
    // A write that was pending then may have completed and been archived since.
    return Stream.concat(
            now.timeline().completedChanges().stream(), then.timeline().pendingChanges().stream())
        .map(TimelineInstant::time)
        .anyMatch(time -> now.timeline().isCommitted(time) && !then.timeline().isCommitted(time));
  }

  private Optional<String> keyInNewFiles(WriteSnapshot now, Predicate<FileGroupId> isUnchanged) {
    Map<Optional<String>, List<FileSlice>> appeared = new HashMap<>();
    for (Optional<String> scope : searched) {
      appeared.put(
          scope,
          slices(now, scope).stream().filter(slice -> !isUnchanged.test(slice.group())).toList());
    }
    List<String> reasons = new ArrayList<>();
    if (appeared.values().stream().anyMatch(slices -> !slices.isEmpty())) {
      KeyLookup lookup = lookup(now);
      changes.forEachChunk(
          chunk ->
              lookup.find(
                  chunk.keys(),
                  reasons.isEmpty()
                      ? appeared.getOrDefault(chunk.partition(), List.of())
                      : List.of(),
                  (slice, matches) ->
                      live(matches).stream()
                          .limit(1)
                          .map(match -> chunk.changes().get(match.wanted()).key())
                          .forEach(key -> reasons.add(describeConflict(slice, key)))));
    }
    return reasons.stream().findFirst();
  }

  private static String describeConflict(FileSlice slice, String key) {
    String writer = slice.hasLogFiles() ? "another commit" : "commit " + slice.baseInstant();
    return "%s wrote the key '%s' meanwhile".formatted(writer, key);
  }

  private static List<KeyLookup.Match> live(List<KeyLookup.Match> matches) {
    return matches.stream().filter(match -> !match.isDeleted()).toList();
  }

  private boolean hasPayload() {
    return precedence.filter(known -> !known.rules().isPlain()).isPresent();
  }

  /**
   * Under a payload a change that loses can still matter, so each goes to its group to be merged.
   */
  private void pass(
      IncomingRows.Chunk chunk,
      FileSlice slice,
      List<KeyLookup.Match> matches,
      BitSet passed,
      RowRoutes routes) {
    for (int wanted : matches.stream().mapToInt(KeyLookup.Match::wanted).distinct().toArray()) {
      IncomingRow change = chunk.changes().get(wanted);
      if (!change.deletes() && !stays(change, slice)) {
        throw context.refusal(
            "the key '%s' would move to the partition '%s', and Windrow moves no rows under a payload that fills columns or marks deletes"
                .formatted(change.key(), change.partition()));
      }
      routes.merge(slice, change);
      passed.set(wanted);
    }
  }

  /** Routes a slice's matches. As in Hudi, every copy of a duplicate key is updated. */
  private void apply(
      IncomingRows.Chunk chunk,
      FileSlice slice,
      List<KeyLookup.Match> matches,
      BitSet settled,
      BitSet won,
      RowRoutes routes) {
    IntStream.Builder removed = IntStream.builder();
    List<IncomingRow> updates = new ArrayList<>();
    List<String> deleted = new ArrayList<>();
    Set<Integer> changed = new HashSet<>();
    Set<Integer> outranked = new HashSet<>();
    matches.stream()
        .filter(match -> !chunk.changes().get(match.wanted()).beats(match.rank()))
        .forEach(match -> outranked.add(match.wanted()));
    for (KeyLookup.Match match : matches) {
      IncomingRow change = chunk.changes().get(match.wanted());
      boolean stays = stays(change, slice);
      // A delete in a log would take the newer copies of its key too.
      boolean wins =
          (stays || !context.writesLogs())
              ? change.beats(match.rank())
              : !outranked.contains(match.wanted());
      if (wins) {
        won.set(match.wanted());
        removed.add(match.position());
        if (stays) {
          updates.add(change);
        } else {
          deleted.add(change.key());
        }
        // Hudi's releases disagree on which copies of a key a log record replaces.
        if (context.writesLogs()
            && !changed.add(match.wanted())
            && !snapshot.isBeingCompacted(slice)) {
          routes.rewrite(slice);
        }
      }
      if (!wins || stays) {
        settled.set(match.wanted());
      }
    }
    if (updates.size() + deleted.size() > 0) {
      routes.replace(slice, removed.build().toArray(), deleted, updates);
    }
  }

  /**
   * Routes a key that a log has deleted. It goes back to the group whose base file still has it,
   * since Hudi's writers would otherwise find it in two. Hudi's readers let that deleted row beat a
   * log record with a lower ordering value, so such a record needs a new base file. So does a key
   * that a pending compaction may yet put into one.
   */
  private void bringBack(IncomingRow change, DeletedRow deletedRow, RowRoutes routes) {
    if (!change.beats(deletedRow.match.rank())) {
      routes.outdated++;
      return;
    }
    boolean isBeingCompacted = snapshot.isBeingCompacted(deletedRow.slice);
    // Hudi 1.0 fails when it ranks a log's row against an earlier delete without an ordering value.
    boolean failsReaders =
        context.table().version().hasReadersThatFailOnUnrankedDeletes()
            && deletedRow.match.baseRank().length > 0
            && deletedRow.match.rank().length == 0;
    boolean showsInLog =
        !failsReaders
            && change.beats(
                isBeingCompacted ? deletedRow.match.highestRank() : deletedRow.match.baseRank());
    boolean needsBaseFile = !showsInLog || !deletedRow.match.isInBaseFile();
    boolean goesElsewhere =
        isBeingCompacted ? needsBaseFile && !finishesCompactions : !deletedRow.match.isInBaseFile();
    if (goesElsewhere) {
      routes.insert(change);
      return;
    }
    routes.bringBack(deletedRow.slice, change, deletedRow.match.firstDelete().orElseThrow());
    if (needsBaseFile) {
      routes.rewrite(deletedRow.slice);
    }
  }

  /** Whether the row stays in its slice. Under a global index it moves if its partition changed. */
  private static boolean stays(IncomingRow change, FileSlice slice) {
    return !change.deletes() && change.partition().equals(slice.group().partition());
  }

  private void requireNoDoubt(FileSlice slice) {
    if (slice.doubt().isPresent()) {
      throw context.refusal(
          slice.doubt().get()
              + ", so it is unknown which rows count. Remove a stray file, or restore a missing"
              + " one");
    }
  }

  private KeyLookup lookup(WriteSnapshot of) {
    RecordKeys keys = context.scheme().keys();
    Table table = context.table();
    boolean readsLogs = context.writesLogs() && changes.looksForKeys();
    if (readsLogs
        && !table.properties().populatesMetaFields()
        && keys.namesFields()
        && keys.fields().size() == 1) {
      throw new WindrowException(
          "Cannot write logs to %s: it has a complex key of one column and no meta columns, so readers would not match its deletes with its rows."
              .formatted(context.table().location()));
    }
    Optional<SliceReader> logs = Optional.empty();
    if (readsLogs) {
      logs =
          Optional.of(
              new SliceReader(
                  table,
                  of.timeline(),
                  context.schema(),
                  List.of(),
                  context.engine(),
                  context.workers()));
    }
    return new KeyLookup(
        table,
        context.schema(),
        keys,
        precedence.map(MergePrecedence::ranksOfStored).orElse(RowRanks.NONE),
        logs,
        context.workers());
  }

  private static List<FileSlice> slices(WriteSnapshot snapshot, Optional<String> partition) {
    return partition.map(snapshot::slices).orElseGet(snapshot::allSlices);
  }
}
