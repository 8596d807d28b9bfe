package dev.windrow.services.compaction;

import dev.windrow.rewrite.OutputFile;
import dev.windrow.rewrite.RewriteProgress;
import dev.windrow.rewrite.RowOrder;
import dev.windrow.rewrite.WrittenFile;
import dev.windrow.rewrite.slice.MergeCounts;
import dev.windrow.rewrite.slice.SliceReader;
import dev.windrow.rewrite.slice.WrittenLog;
import dev.windrow.services.plan.GroupRewrite;
import dev.windrow.services.plan.RewriteResult;
import dev.windrow.table.Platform;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.LogFile;
import dev.windrow.table.view.WriteTokens;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** One attempt at one slice of a compaction or a log compaction. The file group keeps its id. */
record SliceRewrite(GroupRewrite rewrite) {
  RewriteResult writeBaseFile(RewriteProgress progress) {
    progress.advanced(0, 1);
    return new CompactionInputs(rewrite.table(), rewrite.timeline(), rewrite.task().plan())
        .of(rewrite.group().inputs().get(0))
        .map(slice -> compact(slice, progress))
        .orElse(RewriteResult.NOTHING);
  }

  private RewriteResult compact(ClusteringGroup.Input slice, RewriteProgress progress) {
    String name = BaseFile.nameOf(slice.group().fileId(), token(), rewrite.task().plan());
    OutputFile output = rewrite.stagedOutput(0, name);
    RowOrder order = CompactionSettings.orderIn(rewrite.table().settings());
    return rewrite.merging(
        slice,
        merged -> {
          MergeCounts counts = merged.counts();
          progress.advanced(counts.updates() + counts.inserts(), Math.max(1, counts.rows()));
          WrittenFile file =
              order.isSorted()
                  ? rewrite.writeOneFile(
                      merged.asInputs(rewrite.attempt().scratchPath(1)), order, output, progress)
                  : merged.writeBaseFile(output);
          return new RewriteResult(
              List.of(
                  new WriteStat(
                      slice.group(), name, file.rows(), file.bytes(), file.createMillis())),
              List.of(RewriteResult.merge(slice, counts)));
        });
  }

  RewriteResult writeMergedLog(RewriteProgress progress) {
    progress.advanced(0, 1);
    ClusteringGroup.Input slice = rewrite.group().inputs().get(0);
    Platform platform = rewrite.table().platform();
    Instant start = platform.now();
    return rewrite.merging(
        slice,
        SliceReader::openLogs,
        merged -> {
          WrittenLog log =
              merged.writeSupersedingLog(rewrite.attempt().stagedPath(0), rewrite.task().plan());
          long millis = Math.max(0, Duration.between(start, platform.now()).toMillis());
          return new RewriteResult(
              List.of(
                  new WriteStat(slice.group(), logName(slice), log.rows(), log.bytes(), millis)),
              List.of(RewriteResult.merge(slice, merged.counts())));
        });
  }

  /** A name that readers put after the slice's other logs. */
  private String logName(ClusteringGroup.Input slice) {
    String fileId = slice.group().fileId();
    if (rewrite.table().version().namesLogsByOwnInstant()) {
      return LogFile.nameOf(fileId, rewrite.task().plan(), 1, token());
    }
    int last =
        slice.logFiles().stream()
            .flatMap(log -> LogFile.parse(log, 0).stream())
            .mapToInt(LogFile::version)
            .max()
            .orElse(0);
    return LogFile.nameOf(fileId, slice.baseInstant(), last + 1, token());
  }

  private String token() {
    return WriteTokens.ofAttempt(rewrite.task().group(), rewrite.attempt().id());
  }
}
