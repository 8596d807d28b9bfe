package dev.windrow.interop;

class Hudi0150TurnsTest extends TurnsContract {
  Hudi0150TurnsTest() {
    super(HudiRelease.V0_15_0);
  }
}
