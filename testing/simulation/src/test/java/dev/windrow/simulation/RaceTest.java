package dev.windrow.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.TableVersion;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RaceTest {
  /** The races take the kinds of table in turn. */
  @ParameterizedTest
  @EnumSource
  void noPauseLosesOrDoublesARow(Race race) {
    List<Script.TableKind> kinds = Script.TableKind.all().stream().filter(race::suits).toList();
    run(race, kinds.get(List.of(Race.values()).indexOf(race) % kinds.size()));
  }

  @ParameterizedTest
  @EnumSource
  @Tag("thorough")
  void onEachVersionAndType(Race race) {
    Script.TableKind.all().stream().filter(race::suits).forEach(kind -> run(race, kind));
  }

  private static void run(Race race, Script.TableKind kind) {
    boolean isUnsafe =
        race == Race.ROLLBACK_OF_THE_OLDEST_WRITE_AND_READER
            || (race == Race.RESTORE_OF_HANDED_OVER_OFFSETS_AND_ARCHIVAL
                && kind.version() == TableVersion.SIX);

    assertThat(race.runOn(kind) == 0).as("it is refused before its first step").isEqualTo(isUnsafe);
  }
}
