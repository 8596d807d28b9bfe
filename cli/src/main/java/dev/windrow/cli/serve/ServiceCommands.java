package dev.windrow.cli.serve;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.cli.command.LakePatterns;
import dev.windrow.cli.command.Shutdown;
import dev.windrow.cli.output.Logging;
import dev.windrow.events.lanes.DispatcherSettings;
import dev.windrow.server.ServiceHost;
import dev.windrow.server.ServiceRole;
import dev.windrow.services.clustering.ClusteringProposer;
import dev.windrow.services.lake.LakeSettings;
import dev.windrow.table.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands that each run one service until a signal. */
public final class ServiceCommands {
  private static final Logger LOG = LoggerFactory.getLogger(ServiceCommands.class);

  private ServiceCommands() {}

  abstract static class OneService extends BaseCommand {
    @Option(
        names = "--kafka",
        paramLabel = "HOST:PORT",
        required = true,
        description = "The broker.")
    String broker = "";

    @CommandLine.Mixin HttpFlags http = new HttpFlags();

    @CommandLine.Mixin LakeFlags lakes = new LakeFlags();

    @Override
    protected Map<String, String> flagSettings() {
      return lakes.settingsWith(List.of(http.settings()));
    }

    @Override
    protected final boolean takesUpChangedFiles() {
      return true;
    }

    final int serve(ServiceRole role, Tables tables, List<String> watched) {
      LakeFlags.check(tables);
      Logging.showActivity();
      try (Shutdown.Signal signal = new Shutdown.Signal();
          ServiceHost host =
              ServiceHost.start(
                  Set.of(role), tables.serving(watched), watched, broker, message -> {})) {
        LOG.info("The {} is connected to Kafka at {}.", spec.name(), broker);
        if (watched.isEmpty()
            && tables.settings().get(DispatcherSettings.ROOTS).isEmpty()
            && tables.settings().get(LakeSettings.ROOTS).isEmpty()) {
          LOG.warn(
              "It serves any table on a local disk that a message names, and none elsewhere. Set {}"
                  + " to say where your tables lie.",
              DispatcherSettings.ROOTS.key());
        }
        signal.waitFor(
            () -> {
              host.requireRunning();
              return false;
            });
      }
      return DONE;
    }
  }

  @Command(
      name = "timeline-service",
      description = "Publish the changes of tables' timelines as events.")
  public static final class Watch extends OneService {
    @Option(
        names = "--table",
        paramLabel = "TABLE",
        arity = "1..*",
        description = "The tables to watch, as paths or Hadoop URIs.")
    List<String> locations = new ArrayList<>();

    @CommandLine.Mixin LakePatterns patterns = new LakePatterns();

    @Override
    protected Map<String, String> flagSettings() {
      return lakes.settingsWith(List.of(http.settings(), patterns.settings()));
    }

    @Override
    protected int run(Tables tables) {
      HttpFlags.checkWatching(this, tables.settings(), locations);
      List<String> watched;
      try (TableStartupChecks checks = new TableStartupChecks(tables, locations)) {
        watched = checks.locations();
      }
      if (locations.size() == 1) {
        tables.open(locations.get(0)); // Among several, a broken table is logged and tried again.
      }
      return watched.isEmpty() && !locations.isEmpty()
          ? FAILED
          : serve(ServiceRole.TIMELINE_SERVICE, tables, watched);
    }
  }

  @Command(name = "planner", description = "Turn events into plans and tasks.")
  public static final class Plan extends OneService {
    @Override
    protected int run(Tables tables) {
      ClusteringProposer.checkSettings(tables.settings());
      return serve(ServiceRole.PLANNER, tables, List.of());
    }
  }

  @Command(name = "executor", description = "Turn tasks into new files. Start as many as you need.")
  public static final class Execute extends OneService {
    @Override
    protected int run(Tables tables) {
      return serve(ServiceRole.EXECUTOR, tables, List.of());
    }
  }

  @Command(name = "committer", description = "Turn results into completed instants.")
  public static final class Commit extends OneService {
    @Override
    protected int run(Tables tables) {
      return serve(ServiceRole.COMMITTER, tables, List.of());
    }
  }
}
