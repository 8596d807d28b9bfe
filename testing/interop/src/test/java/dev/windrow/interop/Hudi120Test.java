package dev.windrow.interop;

class Hudi120Test extends ReleaseContract {
  Hudi120Test() {
    super(HudiRelease.V1_2_0);
  }
}
