package dev.windrow.services.plan;

import dev.windrow.rewrite.Footers;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.log.LogBlock;
import dev.windrow.table.log.LogScanner;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Some proposed slices have unreadable footers or log blocks. The message names the first. */
public final class DamagedInputsException extends WindrowException {
  /** What an operator can do about a damaged file of a merge-on-read table. */
  public static final String REMEDY =
      "Restore that file from a copy. Until then its slice keeps its base file and logs.";

  /** From this many slices on, their footers are read in parallel. */
  private static final int PARALLEL_FROM = 256;

  private final Map<ClusteringGroup.Input, String> reasons;

  private DamagedInputsException(Map<ClusteringGroup.Input, String> reasons) {
    super(reasons.values().iterator().next());
    this.reasons = reasons;
  }

  public static void refuseIn(Proposal proposal, Table table, Timeline timeline) {
    List<ClusteringGroup.Input> inputs =
        proposal.groups().stream().flatMap(group -> group.inputs().stream()).toList();
    boolean isParallel =
        inputs.size() >= PARALLEL_FROM
            && inputs.stream().allMatch(input -> input.logFiles().isEmpty());
    int lanes =
        Math.max(
            table.storage().parallelRequests(),
            isParallel ? Runtime.getRuntime().availableProcessors() : 1);
    Iterator<Optional<String>> damage =
        new ParallelRequests(lanes)
            .map(inputs, input -> damageOf(input, table, timeline))
            .iterator();
    Map<ClusteringGroup.Input, String> reasons = new LinkedHashMap<>();
    inputs.forEach(input -> damage.next().ifPresent(reason -> reasons.put(input, reason)));
    if (!reasons.isEmpty()) {
      throw new DamagedInputsException(reasons);
    }
  }

  /** The instant of each log block that readers apply. */
  public static List<InstantTime> liveBlocks(
      ClusteringGroup.Input input, Table table, Timeline timeline) {
    try {
      return new LogScanner(table, timeline)
          .scan(input).blocks().stream().map(LogBlock::instant).toList();
    } catch (TransientException mayPass) {
      throw mayPass;
    } catch (WindrowException damage) {
      throw new DamagedInputsException(Map.of(input, String.valueOf(damage.getMessage())));
    }
  }

  /** The damage that was found in each slice. */
  public Map<ClusteringGroup.Input, String> reasons() {
    return reasons;
  }

  /** What a slice's footer and the headers of its log blocks show of damage. */
  public static Optional<String> damageOf(
      ClusteringGroup.Input input, Table table, Timeline timeline) {
    try {
      if (!input.baseFile().isEmpty()) {
        Footers.rowCount(table.storage(), input.basePath());
      }
      if (!input.logFiles().isEmpty()) {
        liveBlocks(input, table, timeline);
      }
      return Optional.empty();
    } catch (TransientException mayPass) {
      throw mayPass;
    } catch (WindrowException damage) {
      return Optional.of(String.valueOf(damage.getMessage()));
    }
  }
}
