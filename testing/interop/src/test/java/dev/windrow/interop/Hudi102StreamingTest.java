package dev.windrow.interop;

import org.junit.jupiter.api.Tag;

@Tag("thorough")
class Hudi102StreamingTest extends StreamingContract {
  Hudi102StreamingTest() {
    super(HudiRelease.V1_0_2);
  }
}
