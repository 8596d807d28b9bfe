package dev.windrow.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Map;
import org.junit.jupiter.api.Test;

class SimulationTest {
  @Test
  void noSeedLosesARowOrLeavesAnythingBehind() {
    String[] range = System.getProperty("windrow.seeds", "1-500").split("-", -1);
    long first = Long.parseLong(range[0]);
    long last = Long.parseLong(range[range.length - 1]);

    Map<String, Integer> counts = Seeds.run(first, last);

    System.out.println("Seeds " + first + " to " + last + ": " + counts);
    if (last - first >= 200) {
      assertThat(counts)
          .as("every kind of fault and ending occurred")
          .containsKeys(
              "CRASH",
              "ERROR",
              "PAUSE",
              "DISK FULL",
              "LOST",
              "TWICE",
              "LATE",
              "TOPICS ERASED",
              "STEPS BACK",
              "BAD REWRITE",
              "WRITER DIES",
              "CLEANS",
              "ARCHIVES",
              "SCHEDULES",
              "ROLLS BACK A PLAN",
              "FLINK UPSERTS",
              "CANCELLED",
              "WITHDRAWN",
              "PARTIAL COMMIT",
              "EMPTY COMMIT",
              "DROPPED FOR WRITER",
              "DROPPED FOR DEADLINE",
              "DROPPED FOR FAILURE",
              "CLUSTERED",
              "CLEANED",
              "ARCHIVED",
              "SAVEPOINT");
      assertThat(counts)
          .as("a kill followed each kind of step of cleaning and archival")
          .containsKeys(
              counts.keySet().stream()
                  .filter(event -> event.startsWith(HousekeepingCheck.STEP))
                  .map(step -> step.replace(HousekeepingCheck.STEP, HousekeepingCheck.KILL))
                  .toArray(String[]::new));
    }
  }

  @Test
  void noSeedLosesARowOfAMergeOnReadTable() {
    assumeTrue(System.getProperty("windrow.seeds") == null, "other seeds were asked for");
    long first = World.FIRST_MERGE_ON_READ_SEED;
    Map<String, Integer> counts = Seeds.run(first, first + 159);
    System.out.println("Merge-on-read seeds: " + counts);
    assertThat(counts)
        .containsKeys(
            "COMPACTED",
            "COMPACTION RETRIED",
            "COMPACTION RESTS",
            "PARTIAL COMMIT",
            "SLICE COPIED",
            "LOGS MERGED",
            "PASSES A PENDING WRITE",
            "CLUSTERED",
            "LOGS DURING A COMPACTION",
            "SCHEDULES A COMPACTION",
            "ROLLS BACK A COMPACTION");
  }

  @Test
  void noSeedPutsAKeyIntoTheWrongBucket() {
    assumeTrue(System.getProperty("windrow.seeds") == null, "other seeds were asked for");
    Map<String, Integer> counts = Seeds.run(World.FIRST_RING_SEED, World.FIRST_RING_SEED + 59);

    System.out.println("Seeds with hash rings: " + counts);
    assertThat(counts)
        .containsKeys(
            "SPLIT",
            "MERGED",
            "PARTIAL COMMIT",
            "EMPTY COMMIT",
            "DUAL WRITE",
            "WITHDRAWN",
            "COMPACTED");
  }

  @Test
  void noSeedIngestsARecordTwiceOrNever() {
    assumeTrue(System.getProperty("windrow.seeds") == null, "other seeds were asked for");

    Map<String, Integer> counts = Seeds.run(World.FIRST_INGEST_SEED, World.FIRST_INGEST_SEED + 39);

    System.out.println("Seeds with ingestion: " + counts);
    assertThat(counts)
        .containsKeys(
            "CRASH",
            "PAUSE",
            "POSITION REFUSED",
            "WRITE CONFLICT",
            "OVERTAKEN",
            "POSITION ARCHIVED",
            "TOPIC RECREATED",
            "REPLACECOMMIT",
            "COMPACTED");
  }

  @Test
  void noSeedUndoesMoreOrLessThanWasAsked() {
    assumeTrue(System.getProperty("windrow.seeds") == null, "other seeds were asked for");
    Map<String, Integer> counts = Seeds.run(World.FIRST_UNDO_SEED, World.FIRST_UNDO_SEED + 17);

    System.out.println("Seeds with restores and rollbacks: " + counts);
    assertThat(counts)
        .containsKeys(
            "CRASH",
            "PAUSE",
            "RESTORED AWAY",
            "RESTORES AGAIN",
            "ROLLED BACK",
            "DELETE_PARTITION",
            "INSERT_OVERWRITE",
            "CLUSTER",
            "COMPACT",
            "ARCHIVED",
            "READ",
            "CAUGHT UP");
  }

  @Test
  void seedDecidesTheWholeRun() {
    assertThat(digestOf(World.FIRST_MERGE_ON_READ_SEED))
        .isEqualTo(digestOf(World.FIRST_MERGE_ON_READ_SEED));
    assertThat(digestOf(7)).isEqualTo(digestOf(7)).isNotEqualTo(digestOf(8));
  }

  private static long digestOf(long seed) {
    Trace trace = new Trace(false);
    assertThat(new Simulation(seed, trace).run()).isEmpty();
    return trace.digest();
  }
}
