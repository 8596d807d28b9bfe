package dev.windrow.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.cli.Windrow;
import dev.windrow.table.codec.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;

/** Runs {@code windrow cluster} on two tables in one JVM, and prints what the second took. */
final class WarmWindrow {
  private WarmWindrow() {}

  /**
   * Goes through the launcher to get its JVM options. A main class among those options turns the
   * launcher's {@code -cp JAR CLASS} into the first three arguments.
   */
  static ProcessBuilder command(Work work, Path first, Path second) {
    ProcessBuilder command =
        Commands.windrow(List.of(work.name(), first.toString(), second.toString()));
    command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    command.environment().put("JAVA_OPTS", WarmWindrow.class.getName());
    return command;
  }

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    Work work = Work.valueOf(arguments[3]);
    long pid = ProcessHandle.current().pid();
    long start = System.nanoTime();
    cluster(work, Path.of(arguments[4]));
    Usage first = Machine.usageOf(pid, start);
    cluster(work, Path.of(arguments[5]));
    System.out.println(Json.print(Machine.usageOf(pid, start).since(first)));
    System.exit(0);
  }

  /** The command's own main method would end the JVM. */
  private static void cluster(Work work, Path table) throws ReflectiveOperationException {
    Method execute =
        Windrow.class.getDeclaredMethod(
            "execute", String[].class, PrintWriter.class, PrintWriter.class);
    execute.setAccessible(true);
    PrintWriter log = new PrintWriter(System.err, true, UTF_8);
    String[] words = Commands.cluster(table, work.settings()).toArray(String[]::new);
    int status = (Integer) execute.invoke(null, words, log, log);
    if (status != 0) {
      System.exit(status);
    }
  }
}
