package dev.windrow.interop;

class Hudi120SchemaOnReadTest extends SchemaOnReadContract {
  Hudi120SchemaOnReadTest() {
    super(HudiRelease.V1_2_0);
  }
}
