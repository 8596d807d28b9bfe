package dev.windrow.interop;

import org.junit.jupiter.api.Tag;

@Tag("thorough")
class Hudi120LiveTest extends LiveWritersContract {
  Hudi120LiveTest() {
    super(HudiRelease.V1_2_0);
  }
}
