package dev.windrow.cli.output;

import dev.windrow.client.replace.ReplacePlan;
import dev.windrow.table.Numbers;
import dev.windrow.table.view.Partitions;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words what an overwrite, a drop or an expiry did, or would do. */
public record ReplaceText(ReplacePlan plan, boolean isDryRun) {
  /** A sentence for each write that is rolled back and each clustering that loses. */
  public List<String> sideEffects() {
    return Stream.concat(
            plan.failedWrites().stream()
                .map(
                    write ->
                        verb("Would roll back", "Rolled back")
                            + " the failed write "
                            + write
                            + "."),
            plan.clusterings().stream()
                .map(
                    time ->
                        verb("Would win", "Won") + " over the pending clustering " + time + "."))
        .toList();
  }

  /** As in "2 partitions (5 file groups, 1.2 GiB)". */
  public String amount(long partitions) {
    return "%s (%s, %s)"
        .formatted(
            Numbers.count(partitions, "partition"),
            Numbers.count(plan.groups().size(), "file group"),
            DisplayText.size(plan.bytes()));
  }

  public void printDrop(String table, @Nullable String instant, PrintWriter out) {
    sideEffects().forEach(out::println);
    long partitions =
        plan.partitions().stream().filter(partition -> !partition.fileIds().isEmpty()).count();
    if (partitions == 0) {
      out.println(DisplayText.printable("Nothing to drop in " + table + "."));
      return;
    }
    out.println(
        DisplayText.printable(
            isDryRun
                ? "Would drop %s from %s. Nothing was changed.".formatted(amount(partitions), table)
                : "Dropped %s from %s in replacecommit %s. A later clean deletes the files."
                    .formatted(amount(partitions), table, instant)));
    printPartitions(out);
  }

  public void printPartitions(PrintWriter out) {
    TextTable rows = new TextTable("partition", ">file groups", ">bytes", ">rows afterwards");
    for (ReplacePlan.Partition partition : plan.partitions()) {
      rows.add(
          Partitions.label(partition.path()),
          Numbers.grouped(partition.fileIds().size()),
          Numbers.grouped(partition.bytes()),
          Numbers.grouped(partition.newRows()));
    }
    out.println();
    rows.print(out);
  }

  private String verb(String wouldDo, String did) {
    return isDryRun ? wouldDo : did;
  }
}
