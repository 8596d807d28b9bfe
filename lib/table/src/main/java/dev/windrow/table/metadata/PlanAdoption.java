package dev.windrow.table.metadata;

import dev.windrow.table.codec.NoteFiles;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.timeline.InstantTime;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** The note by which Windrow adopts a plan of Hudi's, whose own file stays unchanged. */
public record PlanAdoption(Storage storage, InstantTime plan) {
  private record Note(Map<String, String> notes) {}

  /** Stores the notes, unless there are some already. */
  public void create(PlanNotes notes) {
    NoteFiles.create(storage, path(), new Note(notes.toExtraMetadata()));
  }

  public Optional<PlanNotes> notes() {
    return NoteFiles.read(storage, path(), Note.class)
        .flatMap(note -> PlanNotes.from(note.notes()));
  }

  public Optional<Instant> createdAt() {
    return storage.statFile(path()).map(StorageEntry::modified);
  }

  private String path() {
    return NoteFiles.FOLDER + "/" + plan + "/adoption.json";
  }
}
