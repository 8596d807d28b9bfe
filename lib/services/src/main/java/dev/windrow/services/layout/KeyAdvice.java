package dev.windrow.services.layout;

import dev.windrow.rewrite.Layout;
import java.util.List;

/**
 * What a workload reads today, and what it would read after a full clustering by each likely key.
 *
 * @param keys the best first; none if statistics can judge no filter
 */
public record KeyAdvice(ReadShare today, List<Key> keys, List<FilterShare> filters) {
  /** A sort key, and the mean share that the filters would read under it. */
  public record Key(List<String> columns, Layout layout, ReadShare predicted) {}

  /** One filter's share today, and under the best key. */
  public record FilterShare(int line, String filter, ReadShare today, ReadShare predicted) {}
}
