package dev.windrow.interop;

import org.junit.jupiter.api.Tag;

@Tag("thorough")
class Hudi102LiveTest extends LiveWritersContract {
  Hudi102LiveTest() {
    super(HudiRelease.V1_0_2);
  }
}
