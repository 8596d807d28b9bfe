package dev.windrow.client.write;

import static java.util.stream.Collectors.toMap;

import dev.windrow.client.index.KeyLookup;
import dev.windrow.table.WindrowException;
import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Decides what each change does to the table as one basis shows it. */
final class Router {
  private final WriteContext context;
  private final Changes changes;
  private final Basis basis;
  private final KeyLookup lookup;
  private final Set<Optional<String>> searched = new HashSet<>();

  Router(WriteContext context, Changes changes, Basis basis) {
    this.context = context;
    this.changes = changes;
    this.basis = basis;
    this.lookup =
        new KeyLookup(
            context.table(),
            context.schema(),
            context.scheme().keys(),
            changes.orderingAgainstStored(),
            context.workers());
  }

  void route(Routes routes) {
    changes.forEachChunk(
        chunk -> {
          BitSet settled = new BitSet();
          if (changes.looksForKeys()) {
            searched.add(chunk.partition());
            lookup.find(
                chunk.keys(),
                slices(basis, chunk.partition()),
                (slice, matches) -> apply(chunk, slice, matches, settled, routes));
          }
          for (int i = settled.nextClearBit(0);
              i < chunk.changes().size();
              i = settled.nextClearBit(i + 1)) {
            if (!chunk.changes().get(i).deletes()) {
              routes.insert(chunk.changes().get(i));
            }
          }
        });
  }

  /**
   * Why the routes are wrong for the table as it is now. Hudi compares only file groups, so two of
   * its writers can both add one key. Here the files that have appeared are searched as well.
   */
  Optional<String> conflict(Routes routes, Basis now) {
    if (now.equals(basis)) {
      return Optional.empty();
    }
    return routes.slices().stream()
        .filter(slice -> !now.has(slice))
        .findFirst()
        .map(slice -> "another commit changed the file group %s meanwhile".formatted(slice.group()))
        .or(() -> keyInNewFiles(now));
  }

  private Optional<String> keyInNewFiles(Basis now) {
    Map<Optional<String>, List<FileSlice>> appeared =
        searched.stream()
            .collect(
                toMap(
                    scope -> scope,
                    scope ->
                        slices(now, scope).stream().filter(slice -> !basis.has(slice)).toList()));
    List<String> reasons = new ArrayList<>();
    if (appeared.values().stream().anyMatch(slices -> !slices.isEmpty())) {
      changes.forEachChunk(
          chunk ->
              lookup.find(
                  chunk.keys(),
                  reasons.isEmpty()
                      ? appeared.getOrDefault(chunk.partition(), List.of())
                      : List.of(),
                  (slice, matches) ->
                      reasons.add(
                          "commit %s wrote the key '%s' meanwhile"
                              .formatted(
                                  slice.baseInstant(),
                                  chunk.changes().get(matches.get(0).wanted()).key()))));
    }
    return reasons.stream().findFirst();
  }

  /** Like Hudi, it updates every copy of a key that was inserted twice. */
  private void apply(
      Changes.Chunk chunk,
      FileSlice slice,
      List<KeyLookup.Match> matches,
      BitSet settled,
      Routes routes) {
    slice
        .doubt()
        .ifPresent(
            doubt -> {
              throw new WindrowException(
                  "Cannot write to %s: %s, so it is unknown whether its rows count. Remove the stray file."
                      .formatted(context.table().location(), doubt));
            });
    IntStream.Builder removed = IntStream.builder();
    List<Change> updates = new ArrayList<>();
    for (KeyLookup.Match match : matches) {
      Change change = chunk.changes().get(match.wanted());
      boolean wins = change.beats(match.rank());
      // Under a global index a row whose partition has changed goes here and is inserted there.
      boolean stays = !change.deletes() && change.partition().equals(slice.group().partition());
      if (wins) {
        removed.add(match.position());
      }
      if (wins && stays) {
        updates.add(change);
      }
      if (!wins || stays) {
        settled.set(match.wanted());
      }
    }
    int[] positions = removed.build().toArray();
    if (positions.length > 0) {
      routes.replace(slice, positions, updates);
    }
  }

  private static List<FileSlice> slices(Basis basis, Optional<String> partition) {
    return partition.map(basis::slices).orElseGet(basis::allSlices);
  }
}
