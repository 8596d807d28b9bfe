package dev.windrow.interop;

class Hudi120EventTablesTest extends EventTablesContract {
  Hudi120EventTablesTest() {
    super(HudiRelease.V1_2_0);
  }
}
