package dev.windrow.cli;

import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The top-level command without its subcommands: what they all inherit. */
@Command(
    name = "windrow",
    description = "Table services for Apache Hudi tables, driven by Kafka, with no Spark.",
    mixinStandardHelpOptions = true,
    versionProvider = RootCommand.Version.class,
    scope = ScopeType.INHERIT,
    usageHelpAutoWidth = true,
    sortOptions = false,
    footer = "%nExit status: 0 done or nothing to do, 1 failed, 2 wrong usage.")
class RootCommand {
  /** The version in the jar's manifest. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Windrow.class.getPackage().getImplementationVersion();
      return new String[] {"windrow " + Objects.toString(version, "(not packaged)")};
    }
  }
}
