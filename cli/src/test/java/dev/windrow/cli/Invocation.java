package dev.windrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.windrow.table.codec.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** What one command, run in this JVM, gave its user. */
record Invocation(int status, String out, String err) {
  static Invocation of(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
    int status = Windrow.execute(words, new PrintWriter(out), new PrintWriter(err));
    return new Invocation(status, out.toString(), err.toString());
  }

  JsonNode json() {
    assertThat(status).as(err).isZero();
    return Json.parseObject(out.getBytes(UTF_8));
  }

  void assertOneMessage(int expectedStatus, String... words) {
    assertThat(status).isEqualTo(expectedStatus);
    assertThat(out).isEmpty();
    assertThat(err.lines()).singleElement().asString().contains(words).doesNotContain("Exception");
  }
}
