package dev.windrow.simulation;

import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;

/** All the chance in one run. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  boolean chance(double probability) {
    return probability > 0 && random.nextDouble() < probability;
  }

  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Zero, or one of these. Leaving kinds of fault out of a run lets the others go deeper. */
  double rate(double... rates) {
    return chance(0.3) ? 0 : rates[random.nextInt(rates.length)];
  }

  UUID uuid() {
    return new UUID(random.nextLong() | Long.MIN_VALUE, random.nextLong());
  }
}
