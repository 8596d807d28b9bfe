package dev.windrow.interop;

class Hudi0150EventTablesTest extends EventTablesContract {
  Hudi0150EventTablesTest() {
    super(HudiRelease.V0_15_0);
  }
}
