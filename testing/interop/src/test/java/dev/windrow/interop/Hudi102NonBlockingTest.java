package dev.windrow.interop;

import org.junit.jupiter.api.Tag;

@Tag("thorough")
class Hudi102NonBlockingTest extends NonBlockingContract {
  Hudi102NonBlockingTest() {
    super(HudiRelease.V1_0_2);
  }
}
