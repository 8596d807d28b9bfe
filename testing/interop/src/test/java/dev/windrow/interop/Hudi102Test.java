package dev.windrow.interop;

class Hudi102Test extends ReleaseContract {
  Hudi102Test() {
    super(HudiRelease.V1_0_2);
  }
}
