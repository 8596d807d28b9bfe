package dev.windrow.bridge;

import org.apache.hudi.common.model.HoodieFailedWritesCleaningPolicy;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.metadata.HoodieMetadataWriteUtils;

/** Runs the slow first-time work of an update on nothing. */
final class WarmUp {
  private WarmUp() {}

  static void run() {
    HudiRuntime.prepare();
    HoodieMetadataWriteUtils.createMetadataWriteConfig(
        WriterSettings.sample(), HoodieFailedWritesCleaningPolicy.NEVER, HoodieTableVersion.NINE);
  }
}
