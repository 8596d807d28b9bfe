package dev.windrow.bench;

import dev.windrow.events.Link;
import dev.windrow.events.Outbox;
import dev.windrow.events.TimelineMessage;
import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.events.TimelineMessage.InstantRemoved;
import dev.windrow.table.TableVersion;
import dev.windrow.table.metadata.CommitCodec;
import dev.windrow.table.metadata.CommitMetadata;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.WriteStat;
import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import dev.windrow.table.view.BaseFile;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;

/**
 * The events of a version 9 table with a commit each minute. Each commit writes two files, and its
 * inflight file is as large as its completed one. Every tenth instant replaces the files of the
 * nine before with one.
 */
final class ReplayLog {
  static final String TABLE = "file:/gone/trips";

  private static final int CYCLE = 10;
  private static final int ACTIVE_INSTANTS = 30;
  private static final int BATCH = 500;
  private static final LocalDateTime START = LocalDateTime.of(2024, 1, 1, 0, 0);

  private final Random random = new Random(8);
  private final List<TimelineMessage> batch = new ArrayList<>();
  private final Deque<List<InstantFile>> active = new ArrayDeque<>();
  private final List<WriteStat> small = new ArrayList<>();
  private final Set<String> liveFiles = new HashSet<>();
  private Link head = Link.NONE;
  private int instants;
  private long contentBytes;

  private ReplayLog() {}

  /** Sends whole instants until there are at least this many events. */
  static ReplayLog send(Outbox outbox, int events, boolean archives) {
    ReplayLog log = new ReplayLog();
    while (log.events() < events) {
      log.addInstant(archives);
      if (log.batch.size() >= BATCH || log.events() >= events) {
        outbox.send(log.batch);
        log.batch.clear();
      }
    }
    return log;
  }

  long events() {
    return head.sequence();
  }

  int instants() {
    return instants;
  }

  long contentBytes() {
    return contentBytes;
  }

  Set<String> liveFiles() {
    return liveFiles;
  }

  private void addInstant(boolean archives) {
    LocalDateTime start = START.plusMinutes(instants++);
    InstantTime time = InstantTime.of(start);
    long at = start.toInstant(ZoneOffset.UTC).toEpochMilli();
    boolean clusters = instants % CYCLE == 0;
    Action action = clusters ? Action.CLUSTERING : Action.COMMIT;
    byte[] content =
        CommitCodec.encode(clusters ? cluster(time) : insert(time), action, TableVersion.NINE);
    List<InstantFile> files =
        List.of(
            InstantFile.requested(time, action),
            InstantFile.inflight(time, action),
            InstantFile.completed(
                time, action, Optional.of(InstantTime.of(start.plusSeconds(20)))));
    for (InstantFile file : files) {
      ByteBuffer bytes = ByteBuffer.wrap(file.state() == State.REQUESTED ? new byte[0] : content);
      contentBytes += bytes.remaining();
      append(
          new InstantChanged(
              TABLE,
              time,
              file.action().word(),
              file.state().label(),
              file.name(),
              TableVersion.NINE.number(),
              false,
              at,
              bytes.remaining(),
              0,
              1,
              bytes,
              false,
              "Z",
              Link.NONE));
    }
    if (archives) {
      active.add(files);
      if (active.size() > ACTIVE_INSTANTS) {
        active
            .remove()
            .forEach(
                file ->
                    append(
                        new InstantRemoved(TABLE, file.time(), file.name(), true, at, Link.NONE)));
      }
    }
  }

  private CommitMetadata insert(InstantTime time) {
    List<WriteStat> written = List.of(newFile(time), newFile(time));
    small.addAll(written);
    return new CommitMetadata("INSERT", written, List.of(), Map.of());
  }

  private CommitMetadata cluster(InstantTime time) {
    List<FileGroupId> replaced = small.stream().map(WriteStat::group).toList();
    small.forEach(stat -> liveFiles.remove(stat.fileName()));
    small.clear();
    return new CommitMetadata(CommitMetadata.CLUSTER, List.of(newFile(time)), replaced, Map.of());
  }

  private WriteStat newFile(InstantTime time) {
    FileGroupId group =
        new FileGroupId(
            "day=" + time.text().substring(0, 8),
            new UUID(random.nextLong(), random.nextLong()) + "-0");
    String name = BaseFile.nameOf(group.fileId(), "0-0-0", time);
    liveFiles.add(name);
    return new WriteStat(group, name, 10_000, 1 << 20, 100);
  }

  private void append(TimelineMessage event) {
    TimelineMessage chained = head.append(event);
    head = chained.link();
    batch.add(chained);
  }
}
