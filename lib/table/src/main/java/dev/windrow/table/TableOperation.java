package dev.windrow.table;

import dev.windrow.table.metadata.Plan;
import java.util.Locale;

/** What Windrow can do with a table. Each is served or refused on its own. */
public enum TableOperation {
  READ("read"),
  /** Inserts and bulk inserts, which look for no stored key. */
  INSERT("insert into"),
  /** Upserts and deletes. */
  UPSERT("upsert into"),
  CLUSTER("cluster"),
  COMPACT("compact"),
  LOG_COMPACT("log-compact"),
  CLEAN("clean"),
  ARCHIVE("archive"),
  CANCEL("cancel plans of"),
  /** Overwrites of partitions and of the whole table. */
  OVERWRITE("overwrite"),
  DROP_PARTITION("drop partitions of"),
  EXPIRE("expire partitions of");

  private final String verb;

  TableOperation(String verb) {
    this.verb = verb;
  }

  public static TableOperation of(Plan.Kind kind) {
    return switch (kind) {
      case CLUSTERING -> CLUSTER;
      case COMPACTION -> COMPACT;
      case LOG_COMPACTION -> LOG_COMPACT;
    };
  }

  /** The name in reports, which for a service is that in {@code windrow.services}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The verb in a refusal, as in "cannot insert into TABLE". */
  String verb() {
    return verb;
  }
}
