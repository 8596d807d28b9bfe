package dev.windrow.table.timeline;

import dev.windrow.table.TableVersion;
import java.util.Arrays;
import java.util.Optional;

/** What an instant does, by the word in its file names. */
public enum Action {
  COMMIT("commit"),
  DELTA_COMMIT("deltacommit"),
  REPLACE_COMMIT("replacecommit"),
  CLUSTERING("clustering"),
  COMPACTION("compaction"),
  LOG_COMPACTION("logcompaction"),
  CLEAN("clean"),
  ROLLBACK("rollback"),
  SAVEPOINT("savepoint"),
  RESTORE("restore"),
  INDEXING("indexing");

  private final String word;

  Action(String word) {
    this.word = word;
  }

  public static Optional<Action> of(String word) {
    return Arrays.stream(values()).filter(action -> action.word.equals(word)).findFirst();
  }

  /** The action that a pending clustering has in a table of this version. */
  public static Action clusteringIn(TableVersion version) {
    return version.hasSecondLayout() ? CLUSTERING : REPLACE_COMMIT;
  }

  public String word() {
    return word;
  }

  /** The action in the completed file's name, which three services change. */
  public Action completesAs() {
    return switch (this) {
      case CLUSTERING -> REPLACE_COMMIT;
      case COMPACTION -> COMMIT;
      case LOG_COMPACTION -> DELTA_COMMIT;
      case COMMIT, DELTA_COMMIT, REPLACE_COMMIT, CLEAN, ROLLBACK, SAVEPOINT, RESTORE, INDEXING ->
          this;
    };
  }

  /** Whether instants of this action write data files. */
  public boolean writesData() {
    Action completed = completesAs();
    return completed == COMMIT || completed == DELTA_COMMIT || completed == REPLACE_COMMIT;
  }
}
