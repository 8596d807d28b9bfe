package dev.windrow.interop;

class Hudi0150SchemaOnReadTest extends SchemaOnReadContract {
  Hudi0150SchemaOnReadTest() {
    super(HudiRelease.V0_15_0);
  }
}
