package dev.windrow.interop;

import org.junit.jupiter.api.Tag;

@Tag("thorough")
class Hudi102CaptureTest extends CaptureContract {
  Hudi102CaptureTest() {
    super(HudiRelease.V1_0_2);
  }
}
