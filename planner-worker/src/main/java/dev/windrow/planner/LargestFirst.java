package dev.windrow.planner;

import dev.windrow.table.view.FileSlice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Hudi's packing: largest first, closing a group when the next slice would overfill it. */
public final class LargestFirst implements PlanStrategy {
  static final String NAME = "largest-first";

  /** A total order, so that the same table always yields the same plan. */
  private static final Comparator<FileSlice> BY_SIZE_THEN_ID =
      Comparator.comparingLong(FileSlice::baseBytes)
          .reversed()
          .thenComparing(slice -> slice.group().fileId());

  public LargestFirst() {}

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<List<FileSlice>> group(List<FileSlice> candidates, long maxGroupBytes) {
    List<List<FileSlice>> groups = new ArrayList<>();
    long room = 0;
    for (FileSlice slice : candidates.stream().sorted(BY_SIZE_THEN_ID).toList()) {
      if (groups.isEmpty() || slice.baseBytes() > room) {
        groups.add(new ArrayList<>());
        room = maxGroupBytes;
      }
      groups.get(groups.size() - 1).add(slice);
      room -= slice.baseBytes();
    }
    return groups;
  }
}
