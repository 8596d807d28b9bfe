package dev.windrow.embedded;

import dev.windrow.client.input.InputSettings;
import dev.windrow.client.key.TimeSettings;
import dev.windrow.client.replace.ExpirySettings;
import dev.windrow.client.settings.ClientSettings;
import dev.windrow.committer.CommitterSettings;
import dev.windrow.events.kafka.KafkaSettings;
import dev.windrow.events.lanes.DispatcherSettings;
import dev.windrow.ingest.IngestSettings;
import dev.windrow.ingest.format.FormatSettings;
import dev.windrow.rewrite.RewriteSettings;
import dev.windrow.services.InlineSettings;
import dev.windrow.services.archival.ArchiveSettings;
import dev.windrow.services.cleaning.CleanTrigger;
import dev.windrow.services.cleaning.Retention;
import dev.windrow.services.clustering.ClusteringSettings;
import dev.windrow.services.clustering.ResizeSettings;
import dev.windrow.services.compaction.CompactionSettings;
import dev.windrow.services.compaction.CompactionTriggerSettings;
import dev.windrow.services.health.HealthSettings;
import dev.windrow.services.lake.LakeSettings;
import dev.windrow.table.MergeRules;
import dev.windrow.table.TableSupport;
import dev.windrow.table.maintenance.MetadataTableMaintenance;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.settings.SettingCatalog;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.storage.Storages;
import dev.windrow.table.transaction.StalledWriteDetector;
import dev.windrow.table.transaction.TableLocks;
import dev.windrow.timeline.SigningSettings;
import dev.windrow.timeline.TimelineSettings;
import java.util.List;
import java.util.stream.Stream;

/** Every setting of every module. */
public final class AllSettings {
  public static final List<Setting<?>> DECLARED =
      Stream.of(
              ClusteringSettings.ALL,
              ResizeSettings.ALL,
              CompactionTriggerSettings.SETTINGS,
              CompactionSettings.ALL,
              ClientSettings.ALL,
              ExpirySettings.ALL,
              TimeSettings.ALL,
              InputSettings.ALL,
              InlineSettings.ALL,
              MergeRules.SETTINGS,
              TableSupport.SETTINGS,
              RewriteSettings.ALL,
              CommitterSettings.ALL,
              ArchiveSettings.ALL,
              Storages.settings(),
              TableLocks.settings(),
              TableSettings.ALL,
              StalledWriteDetector.SETTINGS,
              Retention.SETTINGS,
              CleanTrigger.SETTINGS,
              MetadataTableMaintenance.SETTINGS,
              TimelineSettings.ALL,
              SigningSettings.ALL,
              LakeSettings.ALL,
              HealthSettings.ALL,
              IngestSettings.ALL,
              FormatSettings.ALL,
              KafkaSettings.ALL,
              DispatcherSettings.ALL,
              HttpSettings.ALL)
          .flatMap(List::stream)
          .toList();

  public static final SettingCatalog CATALOG =
      new SettingCatalog(
          DECLARED, List.of(KafkaSettings.CLIENT_PREFIX, TableSettings.HADOOP_PREFIX));

  private AllSettings() {}
}
