package dev.windrow.interop;

import org.junit.jupiter.api.Tag;

@Tag("thorough")
class Hudi102EventTablesTest extends EventTablesContract {
  Hudi102EventTablesTest() {
    super(HudiRelease.V1_0_2);
  }
}
