package dev.windrow.interop;

class Hudi0150LiveTest extends LiveWritersContract {
  Hudi0150LiveTest() {
    super(HudiRelease.V0_15_0);
  }
}
