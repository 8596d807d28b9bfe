package dev.windrow.interop;

import org.junit.jupiter.api.Tag;

@Tag("thorough")
class Hudi102ResizeTest extends ResizeContract {
  Hudi102ResizeTest() {
    super(HudiRelease.V1_0_2);
  }
}
