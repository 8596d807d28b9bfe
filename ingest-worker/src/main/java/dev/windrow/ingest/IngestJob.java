package dev.windrow.ingest;

import dev.windrow.client.TableCreator;
import dev.windrow.client.TableSpec;
import dev.windrow.client.write.IngestMode;
import dev.windrow.client.write.TableServices;
import dev.windrow.events.kafka.KafkaCluster;
import dev.windrow.events.kafka.SourceClients;
import dev.windrow.ingest.format.FormatSettings;
import dev.windrow.ingest.format.TopicSchema;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.services.InlineSettings;
import dev.windrow.table.Table;
import dev.windrow.table.TableProperties;
import dev.windrow.table.Tables;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.Settings;
import java.util.HashMap;
import java.util.Map;

/**
 * A topic, and the table that it goes into.
 *
 * @param broker one or more {@code HOST:PORT}, with commas
 * @param untilIdle whether to end once the table has all that the topic held at the start
 * @param services run after each commit, as they do after any write
 */
public record IngestJob(
    Tables tables,
    String location,
    String topic,
    String broker,
    boolean untilIdle,
    TableServices services) {

  /** Creates the table, unless it exists, with the columns of the topic's first records. */
  public void createTableIfMissing() {
    if (exists()) {
      return;
    }
    Tables creating =
        Tables.onRealStorage(tables.settings().forNewTable(location), tables.metadataTable());
    Settings settings = creating.settings().forLocation(location);
    boolean upserts =
        settings.get(IngestSettings.MODE).orElse(IngestMode.APPEND) != IngestMode.APPEND;
    if (upserts && settings.get(FormatSettings.FORMAT) != FormatSettings.Format.DEBEZIUM) {
      throw new SettingException(
          "Upserts need a key, and --create makes a table without one. Make the table with windrow"
              + " create --key.");
    }
    SourceClients clients = new SourceClients(KafkaCluster.at(broker, settings));
    TableSpec spec =
        TopicSchema.specOf(
            TopicSample.read(clients, topic, settings.get(IngestSettings.START)), settings);
    try {
      TableCreator.create(creating, location, spec);
    } catch (WindrowException failure) {
      if (!exists()) { // Otherwise another worker was quicker.
        throw failure;
      }
    }
  }

  /** The same job in a process whose services maintain the table, and need memory of their own. */
  public IngestJob besideServices() {
    Map<String, String> changes =
        new HashMap<>(RewriteSettings.from(tables.settings()).sharedBy(2, 1));
    changes.put(InlineSettings.ENABLED.key(), "false");
    return new IngestJob(tables.with(changes), location, topic, broker, untilIdle, services);
  }

  private boolean exists() {
    return tables.storageAt().apply(location).hasFile(TableProperties.PATH);
  }

  Table open() {
    return tables.open(location);
  }
}
