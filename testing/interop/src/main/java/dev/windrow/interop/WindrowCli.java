package dev.windrow.interop;

import java.io.IOException;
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

  static ProcessBuilder command(Object... arguments) {
    ProcessBuilder command = new ProcessBuilder(Project.root().resolve("windrow").toString());
    Stream.of(arguments).map(Object::toString).forEach(command.command()::add);
    command.environment().put("WINDROW_NO_BUILD", "1");
    return command;
  }
}
