package dev.windrow.interop;

class Hudi0150Test extends ReleaseContract {
  Hudi0150Test() {
    super(HudiRelease.V0_15_0);
  }
}
