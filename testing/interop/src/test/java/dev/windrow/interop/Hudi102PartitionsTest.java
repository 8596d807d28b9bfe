package dev.windrow.interop;

import org.junit.jupiter.api.Tag;

@Tag("thorough")
class Hudi102PartitionsTest extends PartitionsContract {
  Hudi102PartitionsTest() {
    super(HudiRelease.V1_0_2);
  }
}
