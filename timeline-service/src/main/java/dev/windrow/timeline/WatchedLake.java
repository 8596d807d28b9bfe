package dev.windrow.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.windrow.events.Outbox;
import dev.windrow.events.kafka.GroupShare;
import dev.windrow.events.kafka.KafkaCluster;
import dev.windrow.events.lanes.TableWorkerPool;
import dev.windrow.services.lake.LakeSettings;
import dev.windrow.table.Platform;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.Settings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps {@link WatchedTables} up to date with the tables under the roots. Timeline services with
 * the same roots and patterns form one group, in which each table is published by one of them.
 */
public final class WatchedLake implements AutoCloseable {
  /** Starts the name of a lake's consumer group, after the topics' prefix. */
  public static final String GROUP_PREFIX = "lake-";

  private static final Logger LOG = LoggerFactory.getLogger(WatchedLake.class);
  private static final Duration STEP = Duration.ofMillis(250);

  private final Tables tables;
  private final KafkaCluster cluster;
  private final WatchedTables watcher;
  private final Outbox outbox;
  private final TableWorkerPool pool = new TableWorkerPool("search");
  private final List<RootScanner> scanners;
  private final Platform.Repetition steps;
  private volatile String group;
  private volatile GroupShare share;
  private volatile boolean isClosed;
  private volatile boolean isSearched;

  /** The assignment for which the watcher has the present tables, if there is one. */
  private Optional<GroupShare.Assignment> applied = Optional.empty();

  private Map<String, Long> tenures = Map.of();
  private String lastFailure = "";

  WatchedLake(Tables tables, KafkaCluster cluster, WatchedTables watcher, Outbox outbox) {
    this.tables = tables;
    this.cluster = cluster;
    this.watcher = watcher;
    this.outbox = outbox;
    this.scanners =
        tables.settings().get(LakeSettings.ROOTS).stream()
            .map(tables::canonical)
            .distinct()
            .sorted()
            .map(root -> new RootScanner(tables, root, pool))
            .toList();
    this.group = groupName();
    this.share = GroupShare.join(cluster, group);
    this.steps = tables.platform().repeat(STEP, this::step);
  }

  String group() {
    return group;
  }

  boolean isSearched() {
    return isSearched;
  }

  @Override
  public void close() {
    isClosed = true;
    steps.close();
    pool.close();
    share.close();
  }

  private String groupName() {
    Settings settings = tables.settings().latest();
    List<Object> lake =
        List.of(
            scanners.stream().map(RootScanner::root).toList(),
            settings.get(LakeSettings.INCLUDE),
            settings.get(LakeSettings.EXCLUDE),
            settings.get(LakeSettings.OBSERVE));
    return GROUP_PREFIX + UUID.nameUUIDFromBytes(lake.toString().getBytes(UTF_8));
  }

  private void step() {
    try {
      followPatterns();
      followTables();
      lastFailure = "";
    } catch (RuntimeException failure) {
      if (!isClosed && !failure.toString().equals(lastFailure)) {
        LOG.atError()
            .setCause(failure instanceof WindrowException ? null : failure)
            .log("Cannot take up the lake's tables yet. {}", failure.getMessage());
      }
      lastFailure = failure.toString();
    }
    isSearched = scanners.stream().allMatch(RootScanner::hasSearched);
  }

  private void followPatterns() {
    if (!groupName().equals(group) && !isClosed) {
      share.close();
      group = groupName();
      share = GroupShare.join(cluster, group);
    }
  }

  private void followTables() {
    for (RootScanner scanner : scanners) {
      if (scanner.advance()) {
        applied = Optional.empty();
      }
    }
    GroupShare current = share;
    GroupShare.Assignment assignment = current.assignment();
    if (applied.filter(assignment::equals).isPresent()) {
      return;
    }
    Set<String> found =
        scanners.stream().flatMap(scanner -> scanner.known().stream()).collect(toSet());
    Map<String, Long> held = new HashMap<>();
    found.forEach(table -> assignment.tenureOf(table).ifPresent(tenure -> held.put(table, tenure)));
    watcher.setFound(found);
    // Another service may have published a table in between, so it is recovered again.
    watcher.giveUp(
        tenures.keySet().stream()
            .filter(table -> !Objects.equals(tenures.get(table), held.get(table)))
            .toList());
    tenures = held;
    watcher.takeUp(
        held.keySet(), table -> current.during(requireNonNull(held.get(table)), table, outbox));
    applied = Optional.of(assignment);
  }
}
