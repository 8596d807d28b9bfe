package dev.windrow.client.read;

import dev.windrow.table.Numbers;
import dev.windrow.table.Table;
import dev.windrow.table.timeline.InstantTime;
import java.util.OptionalLong;

/**
 * A live file that is not as its commit lists it.
 *
 * @param storedBytes empty if the listing lacks the file
 */
public record FileMismatch(
    String path, InstantTime commit, long listedBytes, OptionalLong storedBytes) {
  public boolean isMissing() {
    return storedBytes.isEmpty();
  }

  /** Names the file and its fault, without a full stop. */
  public String describe(Table table) {
    String file = "the live file %s of commit %s".formatted(path, commit);
    if (storedBytes.isPresent()) {
      return "%s has %s, and was written with %s"
          .formatted(
              file, Numbers.count(storedBytes.getAsLong(), "byte"), Numbers.grouped(listedBytes));
    }
    return table.storage().hasFile(path)
        ? file + " is hidden, as its folder's .hoodie_partition_metadata is missing"
        : file + " is missing";
  }
}
