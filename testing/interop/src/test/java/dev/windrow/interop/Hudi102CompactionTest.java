package dev.windrow.interop;

import org.junit.jupiter.api.Tag;

@Tag("thorough")
class Hudi102CompactionTest extends CompactionContract {
  Hudi102CompactionTest() {
    super(HudiRelease.V1_0_2);
  }
}
