package dev.windrow.interop;

class Hudi102TurnsTest extends TurnsContract {
  Hudi102TurnsTest() {
    super(HudiRelease.V1_0_2);
  }
}
