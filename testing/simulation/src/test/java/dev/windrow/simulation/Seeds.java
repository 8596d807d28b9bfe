package dev.windrow.simulation;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Runs a range of seeds. It is public so that a copy with one check removed can be called. */
public final class Seeds {
  private Seeds() {}

  /** Throws at the first violation, with its seed. Gives how often each kind of event happened. */
  public static Map<String, Integer> run(long first, long last) {
    Map<String, Integer> counts = new TreeMap<>();
    for (long seed = first; seed <= last; seed++) {
      Trace trace = new Trace(first == last);
      Optional<Throwable> violation =
          seed >= World.FIRST_UNDO_SEED
              ? new UndoSimulation(seed, trace).run()
              : seed >= World.FIRST_INGEST_SEED
                  ? new IngestSimulation(seed, trace).run()
                  : new Simulation(seed, trace).run();
      trace.lines().forEach(System.out::println);
      if (violation.isPresent()) {
        throw new AssertionError(
            "Seed %d: %s%nReplay it with -Dwindrow.seeds=%d"
                .formatted(seed, violation.get().getMessage(), seed),
            violation.get());
      }
      trace.counts().forEach((event, count) -> counts.merge(event, count, Integer::sum));
    }
    return counts;
  }
}
