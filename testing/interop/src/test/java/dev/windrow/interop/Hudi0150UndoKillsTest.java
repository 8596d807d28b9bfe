package dev.windrow.interop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class Hudi0150UndoKillsTest extends UndoKillsContract {
  Hudi0150UndoKillsTest() {
    super(HudiRelease.V0_15_0, "mor");
  }

  @Test
  void commandsKilledHalfWay() throws Exception {
    load();
    assertThat(killAndRunAgain(Command.RESTORE, 8, true)).isTrue();
    assertThat(killAndRunAgain(Command.ROLLBACK, 6, false)).isTrue();
    assertThat(killAndRunAgain(Command.DROP, 6, false)).isTrue();
  }
}
