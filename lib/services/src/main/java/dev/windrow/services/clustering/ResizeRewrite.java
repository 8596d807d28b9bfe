package dev.windrow.services.clustering;

import dev.windrow.rewrite.InputFile;
import dev.windrow.rewrite.Layout;
import dev.windrow.rewrite.RewriteProgress;
import dev.windrow.rewrite.RowOrder;
import dev.windrow.rewrite.WrittenFile;
import dev.windrow.rewrite.slice.StoredKeys;
import dev.windrow.services.plan.GroupRewrite;
import dev.windrow.services.plan.RewriteResult;
import dev.windrow.services.staging.AppliedLogs;
import dev.windrow.table.Table;
import dev.windrow.table.WindrowException;
import dev.windrow.table.bucket.HashRing;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.RingChange;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.settings.SettingParsers;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.WriteTokens;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes one base file for each new bucket of a group. Even an empty bucket gets one, since Hudi
 * tells by those files that an archived resize has completed.
 */
record ResizeRewrite(GroupRewrite rewrite, RewriteProgress progress) {
  RewriteResult run() {
    ClusteringPlan plan = (ClusteringPlan) rewrite.plan();
    int index = rewrite.task().group();
    RingChange change = plan.ringChanges().get(index);
    RowOrder order =
        new RowOrder(
            plan.sortColumns(),
            SettingParsers.choice(Layout.class, plan.notes().orElseThrow().layout()));
    List<AppliedLogs> merges = new ArrayList<>();
    List<InputFile> inputs = rewrite.inputFiles(rewrite.group().inputs(), merges, progress);
    List<List<InputFile>> shares =
        change.placed().size() == 1 ? List.of(inputs) : split(inputs, change);
    String token = WriteTokens.ofAttempt(index, rewrite.attempt().id());
    List<WriteStat> files = new ArrayList<>();
    for (FileGroupId bucket : plan.newBuckets(index)) {
      String name = BaseFile.nameOf(bucket.fileId(), token, rewrite.task().plan());
      WrittenFile file =
          rewrite.writeOneFile(
              shares.get(files.size()), order, rewrite.stagedOutput(files.size(), name), progress);
      files.add(new WriteStat(bucket, name, file.rows(), file.bytes(), file.createMillis()));
    }
    return new RewriteResult(files, merges);
  }

  /** For each new bucket, the same inputs without the rows of the others. Only keys are read. */
  private List<List<InputFile>> split(List<InputFile> inputs, RingChange change) {
    Table table = rewrite.table();
    String partition = rewrite.group().partition();
    HashRing ring =
        ResizeCommitRules.ringOf(table, rewrite.timeline(), partition)
            .filter(found -> found.sequence() == change.sequence())
            .orElseThrow(
                () ->
                    new WindrowException(
                        "The hash ring of %s has changed since the plan was made."
                            .formatted(table.storage().locationOf(partition))));
    HashRing next = ring.after(List.of(change));
    List<String> prefixes = change.placed().stream().map(RingChange.Node::prefix).toList();
    return new RingHashes(table, ring.count())
        .firstThatFits(
            rewrite.group().inputs().get(0).group(),
            hash ->
                shares(
                    inputs, prefixes.size(), key -> prefixes.indexOf(next.bucketOfKey(key, hash))));
  }

  /** Empty if some key is of none of the new buckets, for which the function gives -1. */
  private Optional<List<List<InputFile>>> shares(
      List<InputFile> inputs, int buckets, ToIntFunction<String> bucketOf) {
    List<List<InputFile>> shares =
        Stream.<List<InputFile>>generate(ArrayList::new).limit(buckets).toList();
    for (InputFile input : inputs) {
      progress.advanced(0, 1);
      BitSet strangers = new BitSet();
      List<BitSet> leftOut =
          Stream.generate(() -> (BitSet) input.leftOut().clone()).limit(buckets).toList();
      ObjIntConsumer<String> place =
          (key, position) -> {
            int own = bucketOf.applyAsInt(key);
            strangers.set(position, own < 0);
            for (int bucket = 0; bucket < buckets; bucket++) {
              if (bucket != own) {
                leftOut.get(bucket).set(position);
              }
            }
          };
      boolean fits =
          rewrite.reading(
              reader -> {
                new StoredKeys(reader).forEach(input.path(), rewrite.group().partition(), place);
                return strangers.isEmpty();
              });
      if (!fits) {
        return Optional.empty();
      }
      IntStream.range(0, buckets)
          .forEach(
              bucket ->
                  shares
                      .get(bucket)
                      .add(new InputFile(input.path(), input.bytes(), leftOut.get(bucket))));
    }
    return Optional.of(shares);
  }
}
