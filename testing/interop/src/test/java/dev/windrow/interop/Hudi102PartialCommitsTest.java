package dev.windrow.interop;

import org.junit.jupiter.api.Tag;

@Tag("thorough")
class Hudi102PartialCommitsTest extends PartialCommitsContract {
  Hudi102PartialCommitsTest() {
    super(HudiRelease.V1_0_2);
  }
}
