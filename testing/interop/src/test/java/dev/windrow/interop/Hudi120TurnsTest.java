package dev.windrow.interop;

class Hudi120TurnsTest extends TurnsContract {
  Hudi120TurnsTest() {
    super(HudiRelease.V1_2_0);
  }
}
