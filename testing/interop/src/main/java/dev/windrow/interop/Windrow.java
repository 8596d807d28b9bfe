package dev.windrow.interop;

import java.io.IOException;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The project's {@code windrow} command, as last built. Arguments are passed as their text. */
public final class Windrow {
  private Windrow() {}

  /** Runs the command to its end. */
  public static Outcome run(Object... arguments) throws IOException, InterruptedException {
    return Outcome.of(command(arguments), () -> false);
  }

  /** Runs the command, which has to succeed. */
  public static Outcome succeed(Object... arguments) throws IOException, InterruptedException {
    return run(arguments).orThrow();
  }

  /** Runs the command until it ends, or kills it without warning when the condition comes true. */
  public static Outcome runUnless(BooleanSupplier kill, Object... arguments)
      throws IOException, InterruptedException {
    return Outcome.of(command(arguments), kill);
  }

  /** Runs the command, and kills it without warning as soon as it has come far enough. */
  public static void killOnce(BooleanSupplier farEnough, Object... arguments)
      throws IOException, InterruptedException {
    Outcome outcome = Outcome.of(command(arguments), farEnough);
    if (!farEnough.getAsBoolean()) {
      throw new IllegalStateException("It ended too early: " + outcome);
    }
  }

  private static ProcessBuilder command(Object... arguments) {
    ProcessBuilder command = new ProcessBuilder(Project.root().resolve("windrow").toString());
    Stream.of(arguments).map(Object::toString).forEach(command.command()::add);
    command.environment().put("WINDROW_NO_BUILD", "1");
    return command;
  }
}
