package dev.windrow.interop;

import org.junit.jupiter.api.Tag;

@Tag("thorough")
class Hudi102HousekeepingTest extends HousekeepingContract {
  Hudi102HousekeepingTest() {
    super(HudiRelease.V1_0_2);
  }
}
