package dev.windrow.table;

import dev.windrow.table.bucket.BucketSettings;
import dev.windrow.table.bucket.RingFiles;
import dev.windrow.table.failure.RefusalException;
import dev.windrow.table.metadata.ClusteringGroup;
import dev.windrow.table.metadata.ClusteringPlan;
import dev.windrow.table.metadata.FileGroupId;
import dev.windrow.table.metadata.Plan;
import dev.windrow.table.settings.Setting;
import dev.windrow.table.timeline.Timeline;
import dev.windrow.table.transaction.TableLocks;
import dev.windrow.table.view.FileSlice;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Refuses, by name, each operation that could damage a table or misread it. */
public final class TableSupport {
  public static final List<Setting<?>> SETTINGS =
      Stream.concat(Stream.of(FlinkJobs.ALLOWED), BucketSettings.ALL.stream()).toList();

  private TableSupport() {}

  /** Throws unless Windrow understands the table well enough for this operation. */
  public static void require(Table table, Timeline timeline, TableOperation operation) {
    require(new FeatureEvidence(table, timeline, null), operation);
  }

  /** Also judges a plan's inputs, which can show a feature that the active commits do not. */
  public static void require(
      Table table, Timeline timeline, TableOperation operation, List<ClusteringGroup> plan) {
    Stream<ClusteringGroup.Input> inputs = plan.stream().flatMap(group -> group.inputs().stream());
    List<FileGroupId> groups = inputs.map(ClusteringGroup.Input::group).toList();
    require(new FeatureEvidence(table, timeline, groups), operation);
  }

  /** Judges by the file groups that an overwrite or a drop replaces, for the same reason. */
  public static void requireToReplace(
      Table table, Timeline timeline, TableOperation operation, List<FileGroupId> groups) {
    require(new FeatureEvidence(table, timeline, groups), operation);
  }

  /** Also refuses a plan that would give new file ids to rows whose ids a hash ring holds. */
  public static void require(Table table, Timeline timeline, TableOperation operation, Plan plan) {
    require(table, timeline, operation, plan.groups());
    if (plan.kind() == Plan.Kind.CLUSTERING
        && !ClusteringPlan.resizesBuckets(plan)
        && RingFiles.areUsedBy(table)) {
      throw RefusalException.cannot(
          operation.verb(),
          table.location(),
          "consistent hashing, and a plan that does not change its rings",
          "Cancel that plan.");
    }
  }

  /** The name of each feature for which some operation is refused. */
  public static List<String> featureNames() {
    return Feature.ALL.stream().map(Feature::name).toList();
  }

  /** Throws unless Windrow would read the rows that Hudi reads. */
  public static void requireReadable(Table table) {
    require(new FeatureEvidence(table, null, null), TableOperation.READ);
  }

  /** Whether the table has no feature that endangers this operation. */
  public static boolean allows(Table table, Timeline timeline, TableOperation operation) {
    try {
      require(table, timeline, operation);
      return true;
    } catch (RefusalException refused) {
      return false;
    }
  }

  /** Refuses to cluster slices whose file ids show a bucket index. Makes no request to storage. */
  public static void requireNoBuckets(Table table, List<FileSlice> slices) {
    refuse(table, Feature.BUCKETS, bucketsAmong(slices));
  }

  /** Describes the bucket index that these slices' file ids show, if they show one. */
  public static Optional<String> bucketsAmong(List<FileSlice> slices) {
    return BucketIndex.among(slices.stream().map(FileSlice::group).toList())
        .map(BucketIndex::describe);
  }

  /** Whether Hudi's library, without Spark, can update every index of the metadata table. */
  public static boolean knowsEveryIndex(Table table) {
    return Feature.foreignIndex(table.properties()).isEmpty();
  }

  /** Throws if the feature was found. */
  static void refuse(Table table, Feature feature, Optional<String> found) {
    if (found.isPresent()) {
      throw refusal(table.location(), feature.endangered(), found.get(), feature.remedy());
    }
  }

  static RefusalException refusal(
      String table, Set<TableOperation> endangered, String found, String remedy) {
    String verbs =
        endangered.size() == TableOperation.values().length
            ? "serve"
            : String.join(", ", endangered.stream().map(TableOperation::verb).toList())
                .replaceFirst(", ([^,]*)$", " or $1");
    return RefusalException.cannot(verbs, table, found, remedy);
  }

  private static void require(FeatureEvidence evidence, TableOperation operation) {
    Table table = evidence.table();
    MetaFiles.requireWholeProperties(evidence.files());
    for (Feature feature : Feature.ALL) {
      if (feature.endangered().contains(operation)) {
        refuse(table, feature, feature.finder().apply(evidence));
      }
    }
    if (operation != TableOperation.READ) {
      if (table.properties().hasMetadataTable()) {
        MetaFiles.requireWholeForMetadataTable(table, evidence.files());
      }
      table.storage().requireAtomicCreate();
      TableLocks.requireKnownProvider(table);
    }
  }
}
