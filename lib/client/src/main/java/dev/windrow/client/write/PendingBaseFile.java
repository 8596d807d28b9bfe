package dev.windrow.client.write;

import dev.windrow.rewrite.BaseFileWriter;
import dev.windrow.rewrite.MetaColumnValues;
import dev.windrow.rewrite.OutputFile;
import dev.windrow.rewrite.WrittenFile;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.Lineage;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.transaction.Markers;
import dev.windrow.table.view.BaseFile;
import dev.windrow.table.view.FileSlice;
import dev.windrow.table.view.Partitions;
import dev.windrow.table.view.WriteTokens;
import java.util.function.BiConsumer;

/** A base file that a pending commit is writing. Closing it before it is finished deletes it. */
record PendingBaseFile(FileGroupId group, PendingCommit commit, BaseFileWriter writer)
    implements AutoCloseable {

  static PendingBaseFile ofNewGroup(String partition, WriteContext context, PendingCommit commit) {
    return ofNewGroup(
        new FileGroupId(partition, context.table().platform().randomUuid() + "-0"),
        context,
        commit);
  }

  static PendingBaseFile ofNewGroup(FileGroupId group, WriteContext context, PendingCommit commit) {
    Partitions.create(context.table().storage(), group.partition(), commit.time());
    return open(group, context, commit, Markers::markCreated);
  }

  static PendingBaseFile following(FileSlice slice, WriteContext context, PendingCommit commit) {
    return open(slice.group(), context, commit, Markers::markMerged);
  }

  private static PendingBaseFile open(
      FileGroupId group,
      WriteContext context,
      PendingCommit commit,
      BiConsumer<Markers, String> marking) {
    int index = commit.announcedFiles();
    String name = BaseFile.nameOf(group.fileId(), WriteTokens.unsorted(index), commit.time());
    commit.announce(group.pathOf(name), marking);
    return new PendingBaseFile(
        group,
        commit,
        new BaseFileWriter(
            context.table().storage(),
            new OutputFile(group.pathOf(name), name),
            context.shape(group.partition()),
            new MetaColumnValues(commit.time(), group.partition(), index),
            context.engine(),
            context.workers()));
  }

  /** Finishes the first file of a new group. */
  WriteStat finish() {
    commit.requireStillPending();
    WrittenFile done = writer.finish();
    return new WriteStat(
        group, done.file().fileName(), done.rows(), done.bytes(), done.createMillis());
  }

  WriteStat finish(Lineage lineage) {
    WriteStat stat = finish();
    return new WriteStat(
        group, stat.fileName(), stat.rows(), stat.bytes(), stat.createMillis(), lineage);
  }

  @Override
  public void close() {
    writer.close();
  }

  static void requireRows(WriteStat stat, long expected) {
    if (stat.rows() != expected) {
      throw new IllegalStateException(
          "%s has %d rows, and should have %d.".formatted(stat.path(), stat.rows(), expected));
    }
  }
}
