package dev.windrow.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
  private static final PrintWriter SILENT = new PrintWriter(new StringWriter());

  @ParameterizedTest
  @CsvSource({
    "true, true, met, true",
    "true, false, MISSED, false",
    "false, false, not judged, true"
  })
  void targetsCountOnlyAtFullScale(boolean judges, boolean isMet, String verdict, boolean isClean) {
    Report report = new Report(SILENT, judges);
    StringWriter text = new StringWriter();

    report.target("Speed", "5×", "6×", isMet);
    report.print(new PrintWriter(text));

    assertThat(text.toString()).contains("| Speed | 5× | 6× | " + verdict + " |");
    assertThat(report.isClean()).isEqualTo(isClean);
  }

  @Test
  void failureCountsAtAnyScale() {
    Report report = new Report(SILENT, false);

    report.fail(Part.SORT, new IOException("Out of disk"));

    assertThat(report.isClean()).isFalse();
  }
}
