package dev.windrow.table.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.timeline.InstantTime;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CleanNotesTest {
  private static final Map<String, String> FORMAT_ONE =
      Map.of(
          "windrow.format",
          "1",
          "windrow.retention",
          "the latest 10 commits",
          "windrow.retained.from",
          "20240131093000123",
          "windrow.swept.before",
          "20240131092900000");

  @Test
  void storedNotesAreReadAndWrittenAlike() {
    CleanNotes notes =
        new CleanNotes(
            "the latest 10 commits",
            Optional.of(new InstantTime("20240131093000123")),
            Optional.of(new InstantTime("20240131092900000")));

    assertThat(CleanNotes.from(FORMAT_ONE)).contains(notes);
    assertThat(notes.toExtraMetadata()).isEqualTo(FORMAT_ONE);
  }

  @Test
  void laterFormatReadsAsAPlanOfHudis() {
    assertThat(CleanNotes.from(Map.of("windrow.format", "2"))).isEmpty();
  }
}
