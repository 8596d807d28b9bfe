package dev.windrow.interop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The project's {@code windrow} command, as last built. Arguments are passed as their text. */
public final class WindrowCli {
  private WindrowCli() {}

  /** Runs the command to its end. */
  public static CommandResult run(Object... arguments) throws IOException, InterruptedException {
    return CommandResult.of(command(arguments), () -> false);
  }

  /** Runs the command, which has to succeed. */
  public static CommandResult succeed(Object... arguments)
      throws IOException, InterruptedException {
    return run(arguments).orThrow();
  }

  /** Runs the command until it ends, or kills it without warning when the condition comes true. */
  public static CommandResult runUnless(BooleanSupplier kill, Object... arguments)
      throws IOException, InterruptedException {
    return CommandResult.of(command(arguments), kill);
  }

  /** Runs the command, and kills it without warning as soon as it has come far enough. */
  public static void killOnce(BooleanSupplier farEnough, Object... arguments)
      throws IOException, InterruptedException {
    CommandResult outcome = CommandResult.of(command(arguments), farEnough);
    if (!farEnough.getAsBoolean()) {
      throw new IllegalStateException("It ended too early: " + outcome);
    }
  }

  /**
   * Runs the command, and kills it without warning once it has changed a local table this many
   * times.
   *
   * @return false if it needed fewer steps, and succeeded
   */
  public static boolean killAfterStep(int step, Path table, Object... arguments)
      throws IOException, InterruptedException {
    Path signal = table.resolveSibling(table.getFileName() + ".stopped");
    ProcessBuilder command = command(arguments);
    command
        .environment()
        .put(
            "WINDROW_CLASSPATH",
            Project.root().resolve("testing/interop/target/classes").toString());
    command
        .environment()
        .put(
            "JAVA_OPTS",
            String.join(
                " ",
                "-XX:TieredStopAtLevel=1",
                "-Djava.security.manager=dev.windrow.interop.StepStopper",
                "-D" + StepStopper.TABLE + "=" + table.toRealPath(),
                "-D" + StepStopper.STEP + "=" + step,
                "-D" + StepStopper.SIGNAL + "=" + signal));
    CommandResult outcome = CommandResult.of(command, () -> Files.exists(signal));
    if (!Files.deleteIfExists(signal)) {
      outcome.orThrow();
    }
    return outcome.wasKilled();
  }

  static ProcessBuilder command(Object... arguments) {
    ProcessBuilder command = new ProcessBuilder(Project.root().resolve("windrow").toString());
    Stream.of(arguments).map(Object::toString).forEach(command.command()::add);
    command.environment().put("WINDROW_NO_BUILD", "1");
    return command;
  }
}
