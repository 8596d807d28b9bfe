package dev.windrow.interop;

class Hudi120UndoKillsTest extends UndoKillsContract {
  Hudi120UndoKillsTest() {
    super(HudiRelease.V1_2_0, "cow");
  }
}
