package dev.windrow.services.layout;

import dev.windrow.table.view.FileSlice;
import java.util.List;
import java.util.Map;

/** The sort keys in the base files of one partition. Log files are not looked at. */
public interface FileKeys {
  /** The range of each slice, by its file id. A slice without readable base rows has none. */
  Map<String, KeyRange> ranges(List<FileSlice> slices);

  /** A sample of the keys of each slice that has a range, by its file id. This may read pages. */
  Map<String, RowSample> samples(List<FileSlice> slices);
}
