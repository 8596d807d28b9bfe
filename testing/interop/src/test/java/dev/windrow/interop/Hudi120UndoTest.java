package dev.windrow.interop;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class Hudi120UndoTest extends UndoContract {
  Hudi120UndoTest() {
    super(HudiRelease.V1_2_0);
  }

  @Test
  void copyOnWrite() throws Exception {
    restoreAndRollBack("cow");
  }

  @Tag("thorough")
  @Test
  void mergeOnRead() throws Exception {
    restoreAndRollBack("mor");
  }
}
