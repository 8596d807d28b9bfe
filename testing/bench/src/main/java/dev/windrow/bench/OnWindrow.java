package dev.windrow.bench;

import dev.windrow.table.codec.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** {@code windrow cluster}: cold through the launcher, and warm in a {@link WarmWindrow}. */
record OnWindrow(Workshop shop) implements Comparison.Contestant {
  @Override
  public Comparison.Timing cluster(Work work, Path cold, Optional<Path> warm) throws Exception {
    Usage whole =
        Commands.time(
            Commands.windrow(Commands.cluster(cold, work.settings())), shop.scratch("windrow.log"));
    if (warm.isEmpty()) {
      return new Comparison.Timing(whole, Optional.empty());
    }
    Path result = shop.scratch("warm.log");
    try (Trial first = shop.trial(Recipe.TRIPS)) {
      Commands.time(WarmWindrow.command(work, first.table(), warm.get()), result);
    }
    return new Comparison.Timing(
        whole,
        Optional.of(Json.fromTree(Json.parseObject(Files.readAllBytes(result)), Usage.class)));
  }
}
