package dev.windrow.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/**
 * The main class of Spark's JVM. Each input line is a script of SQL statements, which runs in a new
 * session so that no setting or cached listing outlives it. The answer is the last statement's rows
 * as JSON lines, then a line that starts with {@link #DONE} or {@link #FAILED}.
 *
 * <p>It calls Spark by reflection, which keeps Spark out of the build.
 */
final class SparkDriver {
  static final String STATEMENT_SEPARATOR = "\0";
  static final String WORD_SEPARATOR = "\1";

  /** The first word of a data source write, which a query and then options follow. */
  static final String APPEND = "append";

  /** The first word of a query whose answer is the bytes of the files that its scan opened. */
  static final String SCAN = "scan";

  static final String DONE = "done";
  static final String FAILED = "failed ";

  private SparkDriver() {}

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    PrintStream answers = new PrintStream(System.out, true, UTF_8);
    System.setOut(System.err);
    Object builder =
        Class.forName("org.apache.spark.sql.SparkSession").getMethod("builder").invoke(null);
    Object spark = call(builder, "getOrCreate");
    BufferedReader scripts = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String script = scripts.readLine(); script != null; script = scripts.readLine()) {
      long start = System.nanoTime();
      try {
        for (Object row : run(spark, script)) {
          answers.println(call(row, "json"));
        }
        answers.println(DONE);
      } catch (InvocationTargetException failure) {
        failure.printStackTrace(System.err);
        answers.println(FAILED + describe(failure));
      }
      System.err.printf(
          "%.1f s: %s%n",
          (System.nanoTime() - start) / 1e9, script.replace(STATEMENT_SEPARATOR, "; "));
    }
    // Input also ends when the parent dies, and Spark's threads must not keep this JVM alive.
    System.exit(0);
  }

  private static List<?> run(Object spark, String script) throws ReflectiveOperationException {
    Object session = call(spark, "newSession");
    Class<?> type = session.getClass();
    type.getMethod("setActiveSession", type).invoke(null, session);
    List<?> rows = List.of();
    for (String statement : script.split(STATEMENT_SEPARATOR, -1)) {
      List<String> words = List.of(statement.split(WORD_SEPARATOR, -1));
      if (words.get(0).equals(APPEND)) {
        append(call(session, "sql", words.get(1)), words.subList(2, words.size()));
      } else if (words.get(0).equals(SCAN)) {
        long bytes = scannedBytes(call(session, "sql", words.get(1)));
        rows =
            (List<?>) call(call(session, "sql", "select " + bytes + " as bytes"), "collectAsList");
      } else {
        rows = (List<?>) call(call(session, "sql", statement), "collectAsList");
      }
    }
    return rows;
  }

  private static long scannedBytes(Object query) throws ReflectiveOperationException {
    call(query, "collectAsList");
    Object scan =
        call(call(call(call(query, "queryExecution"), "executedPlan"), "collectLeaves"), "head");
    return (Long) call(call(scan, "longMetric", "filesSize"), "value");
  }

  private static void append(Object rows, List<String> options)
      throws ReflectiveOperationException {
    Object writer = call(call(call(rows, "write"), "format", "hudi"), "mode", "append");
    for (String option : options) {
      call(writer, "option", option.split("=", 2));
    }
    call(writer, "save");
  }

  private static Object call(Object target, String method, String... arguments)
      throws ReflectiveOperationException {
    Class<?>[] types = new Class<?>[arguments.length];
    Arrays.fill(types, String.class);
    return target.getClass().getMethod(method, types).invoke(target, (Object[]) arguments);
  }

  private static String describe(Throwable failure) {
    StringJoiner causes = new StringJoiner(" <- ");
    for (Throwable cause = failure.getCause(); cause != null; cause = cause.getCause()) {
      causes.add(cause.toString().lines().findFirst().orElse(""));
    }
    return causes.toString();
  }
}
