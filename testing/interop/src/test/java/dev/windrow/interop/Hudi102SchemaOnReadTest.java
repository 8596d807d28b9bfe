package dev.windrow.interop;

import org.junit.jupiter.api.Tag;

@Tag("thorough")
class Hudi102SchemaOnReadTest extends SchemaOnReadContract {
  Hudi102SchemaOnReadTest() {
    super(HudiRelease.V1_0_2);
  }
}
