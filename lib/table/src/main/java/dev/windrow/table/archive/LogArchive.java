package dev.windrow.table.archive;

import dev.windrow.table.log.LogBlock;
import dev.windrow.table.log.LogFileReader;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;

/** The archive of version 6: log files whose Avro records each describe one instant file. */
final class LogArchive implements Archive {
  private static final Pattern NAME = Pattern.compile("\\.commits_\\.archive\\.(\\d{1,18})(_.*)?");

  /** More than any time zone is ahead of UTC, with hours to spare for clocks that are wrong. */
  private static final Duration ZONE_MARGIN = Duration.ofDays(1);

  private final Storage storage;
  private final String folder;

  LogArchive(Storage storage, String folder) {
    this.storage = storage;
    this.folder = folder;
  }

  @Override
  public void read(
      Predicate<InstantTime> wanted, Optional<InstantTime> from, Consumer<ArchivedFile> sink) {
    // Names hold no times, but a file holds no instant that is younger than the file itself.
    Instant earliest =
        from.flatMap(InstantTime::toDateTime)
            .map(time -> time.toInstant(ZoneOffset.UTC).minus(ZONE_MARGIN))
            .orElse(Instant.MIN);
    storage.list(folder).stream()
        .filter(entry -> numberOf(entry.name()) >= 0 && entry.modified().isAfter(earliest))
        .map(StorageEntry::name)
        .sorted(Comparator.comparingLong(LogArchive::numberOf).thenComparing(name -> name))
        .forEachOrdered(name -> readFile(folder + "/" + name, wanted, sink));
  }

  private static long numberOf(String name) {
    Matcher parts = NAME.matcher(name);
    return parts.matches() ? Long.parseLong(parts.group(1)) : -1;
  }

  private void readFile(String path, Predicate<InstantTime> wanted, Consumer<ArchivedFile> sink) {
    try (LogFileReader log = new LogFileReader(storage, path)) {
      for (Optional<LogBlock> block = log.next(); block.isPresent(); block = log.next()) {
        for (ArchiveEntry entry : entriesOf(block.get(), path)) {
          if (wanted.test(entry.name().time())) {
            entry.toFile().ifPresent(sink);
          }
        }
      }
    }
  }

  private List<ArchiveEntry> entriesOf(LogBlock block, String path) {
    try {
      if (block.type() != LogBlock.Type.AVRO_DATA) {
        throw new IOException("its type is " + block.type());
      }
      String schema =
          block.header(LogBlock.Header.SCHEMA).orElseThrow(() -> new IOException("no schema"));
      GenericDatumReader<GenericRecord> reader =
          new GenericDatumReader<>(new Schema.Parser().setValidateDefaults(false).parse(schema));
      byte[] bytes = block.readContent();
      ByteBuffer content = ByteBuffer.wrap(bytes).position(Integer.BYTES); // After the version.
      List<ArchiveEntry> entries = new ArrayList<>();
      for (int count = content.getInt(); count > 0; count--) {
        int length = content.getInt();
        int start = content.position();
        content.position(start + length);
        entries.add(
            ArchiveEntry.of(
                reader.read(null, DecoderFactory.get().binaryDecoder(bytes, start, length, null))));
      }
      return entries;
    } catch (IOException | RuntimeException failure) {
      throw Archive.damaged(
          "the block at byte " + block.offset(), storage.locationOf(path), failure);
    }
  }
}
