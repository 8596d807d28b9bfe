package dev.windrow.interop;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("thorough")
class Hudi102UndoTest extends UndoContract {
  Hudi102UndoTest() {
    super(HudiRelease.V1_0_2);
  }

  @Test
  void copyOnWrite() throws Exception {
    restoreAndRollBack("cow");
  }

  @Test
  void mergeOnRead() throws Exception {
    restoreAndRollBack("mor");
  }
}
