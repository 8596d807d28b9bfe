package dev.windrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.cli.command.Shutdown;
import dev.windrow.cli.inspect.AuditCommand;
import dev.windrow.cli.inspect.DoctorCommand;
import dev.windrow.cli.inspect.FilesCommand;
import dev.windrow.cli.inspect.LayoutCommand;
import dev.windrow.cli.inspect.ReplayCommand;
import dev.windrow.cli.inspect.SettingsCommand;
import dev.windrow.cli.inspect.StatusCommand;
import dev.windrow.cli.inspect.TimelineCommand;
import dev.windrow.cli.maintain.ArchiveCommand;
import dev.windrow.cli.maintain.CancelCommand;
import dev.windrow.cli.maintain.CleanCommand;
import dev.windrow.cli.maintain.ClusterCommand;
import dev.windrow.cli.maintain.CompactCommand;
import dev.windrow.cli.maintain.DropPartitionCommand;
import dev.windrow.cli.maintain.ExpireCommand;
import dev.windrow.cli.output.Logging;
import dev.windrow.cli.output.StandardOutput;
import dev.windrow.cli.rows.CreateCommand;
import dev.windrow.cli.rows.ReadCommand;
import dev.windrow.cli.rows.WriteCommand;
import dev.windrow.cli.serve.BrokerCommand;
import dev.windrow.cli.serve.DemoCommand;
import dev.windrow.cli.serve.IngestCommand;
import dev.windrow.cli.serve.RunCommand;
import dev.windrow.cli.serve.ServiceCommands;
import dev.windrow.cli.undo.RestoreCommand;
import dev.windrow.cli.undo.RollbackCommand;
import dev.windrow.cli.undo.SavepointCommand;
import dev.windrow.events.Secrets;
import dev.windrow.table.Exhaustion;
import dev.windrow.table.WindrowException;
import dev.windrow.table.settings.SettingException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The main class: lists the commands, and turns a failure into a message and an exit status. */
@Command(
    subcommands = {
      DemoCommand.class,
      CreateCommand.class,
      WriteCommand.class,
      DropPartitionCommand.class,
      ExpireCommand.class,
      IngestCommand.class,
      ReadCommand.class,
      ClusterCommand.class,
      CompactCommand.class,
      CleanCommand.class,
      ArchiveCommand.class,
      CancelCommand.class,
      SavepointCommand.class,
      RestoreCommand.class,
      RollbackCommand.class,
      RunCommand.class,
      StatusCommand.class,
      DoctorCommand.class,
      SettingsCommand.class,
      TimelineCommand.class,
      FilesCommand.class,
      LayoutCommand.class,
      ReplayCommand.class,
      AuditCommand.class,
      ServiceCommands.Watch.class,
      ServiceCommands.Plan.class,
      ServiceCommands.Execute.class,
      ServiceCommands.Commit.class,
      BrokerCommand.class,
      AutoComplete.GenerateCompletion.class,
      CommandLine.HelpCommand.class
    })
public final class Windrow extends RootCommand {
  private Windrow() {}

  public static void main(String[] arguments) {
    PrintWriter out = new StandardOutput(System.out);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> explain(failure, err));
    Preloading.start();
    int status;
    try {
      status = execute(arguments, out, err);
    } catch (OutOfMemoryError | StackOverflowError exhausted) {
      status = explain(exhausted, err);
    }
    Shutdown.exit(status);
  }

  static int execute(String[] arguments, PrintWriter out, PrintWriter err) {
    CommandLine commandLine = commandLineFor(arguments);
    Preloading.setUpLoggers();
    Logging.hide(Secrets.among(List.of(arguments)));
    int status =
        commandLine
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOverwrittenOptionsAllowed(true)
            .setParameterExceptionHandler((wrong, given) -> explainUsage(wrong, given.length == 0))
            .setExecutionExceptionHandler((failure, command, parsed) -> explain(failure, err))
            .execute(arguments);
    out.flush();
    err.flush();
    return status;
  }

  /**
   * Parsing every command's flags takes a tenth of a second, so one that needs no other gets only
   * its own.
   */
  private static CommandLine commandLineFor(String[] arguments) {
    return Stream.of(Windrow.class.getAnnotation(Command.class).subcommands())
        .filter(BaseCommand.class::isAssignableFrom)
        .filter(
            command ->
                arguments.length > 0
                    && command.getAnnotation(Command.class).name().equals(arguments[0]))
        .findFirst()
        .map(command -> new CommandLine(new RootCommand()).addSubcommand(command))
        .orElseGet(() -> new CommandLine(new Windrow()));
  }

  private static int explainUsage(ParameterException wrong, boolean hasNoArguments) {
    CommandLine command = wrong.getCommandLine();
    PrintWriter err = command.getErr();
    if (hasNoArguments) {
      command.usage(err);
    } else {
      err.println("windrow: " + Logging.safe(String.valueOf(wrong.getMessage())));
      UnmatchedArgumentException.printSuggestions(wrong, err);
      err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    }
    return ExitCode.USAGE;
  }

  private static int explain(Throwable failure, PrintWriter err) {
    Optional<String> words =
        failure instanceof WindrowException
            ? Optional.of(String.valueOf(failure.getMessage()))
            : Exhaustion.describe(failure);
    if (words.isPresent()) {
      err.println("windrow: " + Logging.safe(words.get()));
      LoggerFactory.getLogger(Windrow.class).debug("The cause in full:", failure);
    } else {
      err.println("windrow: This is a fault in Windrow. Please report it with what follows.");
      err.println(Logging.traceOf(failure).stripTrailing());
    }
    return failure instanceof SettingException ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }
}
