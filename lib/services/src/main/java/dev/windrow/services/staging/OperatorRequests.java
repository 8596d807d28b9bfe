package dev.windrow.services.staging;

import dev.windrow.table.codec.NoteFiles;
import dev.windrow.table.storage.Storage;
import java.time.Instant;

/** An operator's requests for one table. They are stored in it, so every process sees them. */
public record OperatorRequests(Storage storage) {
  private static final String PAUSE = Staging.ROOT + "/paused.json";
  private static final String REQUEST = Staging.ROOT + "/cluster-now.json";

  private record Note(String since) {}

  /** Keeps the services from starting new work. Pending plans are still finished. */
  public void pause(Instant now) {
    NoteFiles.create(storage, PAUSE, new Note(now.toString()));
  }

  public void resume() {
    storage.delete(PAUSE);
  }

  public boolean isPaused() {
    return storage.hasFile(PAUSE);
  }

  /** Asks the planner for one plan, whatever the commit count, the time window and a pause. */
  public void requestClustering(Instant now) {
    NoteFiles.create(storage, REQUEST, new Note(now.toString()));
  }

  public boolean isClusteringRequested() {
    return storage.hasFile(REQUEST);
  }

  public void clearRequest() {
    storage.delete(REQUEST);
  }
}
