package dev.windrow.interop;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class Hudi0150UndoTest extends UndoContract {
  Hudi0150UndoTest() {
    super(HudiRelease.V0_15_0);
  }

  @Tag("thorough")
  @Test
  void copyOnWrite() throws Exception {
    restoreAndRollBack("cow");
  }

  @Test
  void mergeOnRead() throws Exception {
    restoreAndRollBack("mor");
  }
}
