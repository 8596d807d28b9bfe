package dev.windrow.table;

import dev.windrow.table.archive.ArchivedTimeline;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.metadata.PlanAdoption;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.storage.ReadOnlyStorage;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.Storages;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.Timeline;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;

/** A table with its properties as they were when it was opened. */
public final class Table {
  private final Tables tables;
  private final Storage storage;
  private final TableProperties properties;
  private final Settings settings;

  Table(Tables tables, Storage storage, TableProperties properties, Settings settings) {
    this.tables = tables;
    this.storage = storage;
    this.properties = properties;
    this.settings = settings;
  }

  public String location() {
    return storage.location();
  }

  public Storage storage() {
    return storage;
  }

  /** The same table, on storage that throws on any change and sends no probe. */
  public Table readOnly() {
    return new Table(tables, ReadOnlyStorage.of(storage), properties, settings);
  }

  /** Like {@link #readOnly}, and lists each folder only once. For one short piece of work. */
  public Table snapshot() {
    return new Table(tables, ReadOnlyStorage.snapshotOf(storage), properties, settings);
  }

  /** Another folder, such as that of the lock, reached with this table's Hadoop settings. */
  public Storage storageAt(String location) {
    return tables.storageAt() instanceof RealStorage
        ? Storages.at(location, Storages.settingsIn(settings))
        : tables.storageAt().apply(location);
  }

  public TableProperties properties() {
    return properties;
  }

  public TableVersion version() {
    return properties.version();
  }

  /** The process's settings that apply to this table, overridden by the table's own. */
  public Settings settings() {
    return settings;
  }

  public Tables tables() {
    return tables;
  }

  public Platform platform() {
    return tables.platform();
  }

  /**
   * Throws during {@link Timeline#pendingMaintenance}. The verb is for the message, as "write to".
   */
  public void requireNoMaintenance(Timeline timeline, String verb) {
    timeline
        .pendingMaintenance()
        .ifPresent(
            other -> {
              throw new TransientException(
                  "Cannot %s %s while its %s %s is pending. %s"
                      .formatted(
                          verb,
                          location(),
                          other.action().word(),
                          other.time(),
                          timeline.undoNotes(other).isPresent()
                              ? "If its process has ended, run that windrow %s again."
                                  .formatted(other.action().word())
                              : "Let Hudi finish that."));
            });
  }

  /** The zone in which this table's instant times are written. */
  public ZoneId timelineZone() {
    return properties.hasUtcTimeline() ? ZoneOffset.UTC : settings.get(TableSettings.WRITER_ZONE);
  }

  /** The moment that an instant time stands for, unless it is one of Hudi's reserved times. */
  public Optional<Instant> momentOf(InstantTime time) {
    return time.toDateTime().map(local -> local.atZone(timelineZone()).toInstant());
  }

  /** Lists the active timeline as it is now. */
  public Timeline readTimeline() {
    return Timeline.read(
        storage,
        properties.timelineFolder(),
        plan -> new PlanAdoption(storage, plan).notes(),
        archive()::exactBytes);
  }

  public ArchivedTimeline archive() {
    return new ArchivedTimeline(storage, version(), properties.archiveFolder());
  }
}
