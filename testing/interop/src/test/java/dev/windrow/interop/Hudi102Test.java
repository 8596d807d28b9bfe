package dev.windrow.interop;

import org.junit.jupiter.api.Tag;

@Tag("thorough")
class Hudi102Test extends ReleaseContract {
  Hudi102Test() {
    super(HudiRelease.V1_0_2);
  }
}
