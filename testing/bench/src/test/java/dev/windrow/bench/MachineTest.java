package dev.windrow.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MachineTest {
  @Test
  void coresComeSinglyAndInRanges() {
    assertThat(Machine.parseCores("2,4-6,9")).containsExactly(2, 4, 5, 6, 9);
  }
}
