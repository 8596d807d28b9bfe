package dev.windrow.simulation;

import java.util.List;
import java.util.stream.Stream;

/**
 * What goes wrong in one run, and how often. Rates of storage faults are per durable step.
 *
 * @param hiccups short delays, in which other processes run
 * @param pauses delays of more than a lease
 * @param movesByCopy whether data files move as on an object store, by a copy and a delete
 */
record Weather(
    double crashes,
    double errors,
    double hiccups,
    double pauses,
    double messageFaults,
    double badRewrites,
    double cancels,
    boolean fillsDisk,
    boolean stepsClockBack,
    boolean movesByCopy,
    boolean lacksAtomicCreate,
    List<HotSpot> hotSpots) {
  static final Weather FAIR =
      new Weather(0, 0, 0, 0, 0, 0, 0, false, false, false, false, List.of());

  static Weather of(Dice dice) {
    return new Weather(
        dice.rate(0.002, 0.01),
        dice.rate(0.003, 0.015),
        dice.oneOf(List.of(0.02, 0.08, 0.2)),
        dice.rate(0.004, 0.02),
        dice.rate(0.05, 0.3),
        dice.rate(0.03, 0.2),
        dice.rate(0.05, 0.4),
        dice.chance(0.15),
        dice.chance(0.25),
        dice.chance(0.3),
        dice.chance(0.01),
        HotSpot.some(dice));
  }

  /** A quarter of the crashes, errors and pauses. */
  Weather milder() {
    return new Weather(
        crashes / 4,
        errors / 4,
        hiccups,
        pauses / 4,
        messageFaults,
        badRewrites,
        cancels,
        fillsDisk,
        stepsClockBack,
        movesByCopy,
        lacksAtomicCreate,
        hotSpots);
  }

  Weather calm() {
    return new Weather(
        0, 0, 0, 0, 0, 0, 0, false, false, movesByCopy, lacksAtomicCreate, List.of());
  }

  /**
   * A copy that lands after its rollback was archived would count, and no supported storage has
   * such.
   */
  Weather withAtomicMoves(List<HotSpot> moreSpots) {
    return with(false, moreSpots);
  }

  Weather plus(List<HotSpot> moreSpots) {
    return with(movesByCopy, moreSpots);
  }

  private Weather with(boolean copies, List<HotSpot> moreSpots) {
    return new Weather(
        crashes,
        errors,
        hiccups,
        pauses,
        messageFaults,
        badRewrites,
        cancels,
        fillsDisk,
        stepsClockBack,
        copies,
        lacksAtomicCreate,
        Stream.concat(hotSpots.stream(), moreSpots.stream()).toList());
  }
}
