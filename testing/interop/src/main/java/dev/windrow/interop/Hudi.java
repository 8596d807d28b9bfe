package dev.windrow.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One release of Hudi on Spark, in a process that ends with this one at the latest. */
public final class Hudi implements AutoCloseable {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  /** With tables of a few rows, compiling well costs more than it saves. */
  private static final List<String> QUICK_START =
      List.of(
          "-Xmx3g",
          "-Xms1g",
          "-XX:TieredStopAtLevel=1",
          "-XX:ReservedCodeCacheSize=256m",
          "-XX:MetaspaceSize=512m",
          "-XX:+UseParallelGC");

  private static @Nullable Hudi shared;

  private final HudiRelease release;
  private final Path log;
  private final Process process;
  private final Writer scripts;
  private final BufferedReader answers;

  public Hudi(HudiRelease release, List<String> jvmOptions)
      throws IOException, InterruptedException {
    this.release = release;
    log = Project.workFolder(release).resolve("spark.log");
    process = release.java(SparkDriver.class, jvmOptions).redirectError(log.toFile()).start();
    scripts = process.outputWriter(UTF_8);
    answers = process.inputReader(UTF_8);
  }

  /** The process that tests share. Asking for another release ends it, so only one ever runs. */
  public static synchronized Hudi shared(HudiRelease release)
      throws IOException, InterruptedException {
    if (shared == null || shared.release != release || !shared.process.isAlive()) {
      if (shared != null) {
        shared.close();
      }
      shared = new Hudi(release, QUICK_START);
    }
    return shared;
  }

  /** A process for the caller alone, with Hadoop settings by which it reaches remote storage. */
  public static Hudi withHadoop(HudiRelease release, Map<String, String> settings)
      throws IOException, InterruptedException {
    List<String> options = new ArrayList<>(QUICK_START);
    settings.forEach((key, value) -> options.add("-Dspark.hadoop." + key + "=" + value));
    return new Hudi(release, options);
  }

  public HudiRelease release() {
    return release;
  }

  /** Runs statements in a session of their own, and gives the rows of the last. */
  public synchronized List<ObjectNode> sql(List<String> statements) throws IOException {
    scripts.write(String.join(SparkDriver.STATEMENT_SEPARATOR, statements).replace('\n', ' '));
    scripts.write('\n');
    scripts.flush();
    List<ObjectNode> rows = new ArrayList<>();
    for (String line = answers.readLine();
        !SparkDriver.DONE.equals(line);
        line = answers.readLine()) {
      if (line == null || line.startsWith(SparkDriver.FAILED)) {
        throw new IOException(
            "Hudi %s %s%nin %s%nSee %s"
                .formatted(release.number(), line == null ? "ended" : line, statements, log));
      }
      rows.add((ObjectNode) JSON.readTree(line));
    }
    return rows;
  }

  @Override
  public void close() throws IOException {
    scripts.close();
    process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join().destroyForcibly();
  }
}
