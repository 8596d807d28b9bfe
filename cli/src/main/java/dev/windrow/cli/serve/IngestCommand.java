package dev.windrow.cli.serve;

import dev.windrow.cli.command.BaseCommand;
import dev.windrow.cli.command.Shutdown;
import dev.windrow.cli.output.Logging;
import dev.windrow.ingest.IngestJob;
import dev.windrow.ingest.IngestWorker;
import dev.windrow.server.IngestHost;
import dev.windrow.table.Tables;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "ingest", description = "Write a Kafka topic into a table, exactly once.")
public final class IngestCommand extends BaseCommand {
  @Option(
      names = "--topic",
      paramLabel = "TOPIC",
      required = true,
      description = "The topic to read.")
  String topic = "";

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      required = true,
      description = "A path or a Hadoop URI.")
  String location = "";

  @Option(names = "--kafka", paramLabel = "HOST:PORT", required = true, description = "The broker.")
  String broker = "";

  @Option(
      names = "--until-idle",
      description = "Exit once the table has all that the topic held at the start.")
  boolean untilIdle;

  @CommandLine.Mixin IngestFlags ingest = new IngestFlags();
  @CommandLine.Mixin HttpFlags http = new HttpFlags();

  @Override
  protected Map<String, String> flagSettings() {
    return ingest.settings(http.settings());
  }

  @Override
  protected void checkUsage() {
    IngestFlags.checkTopic(this, topic);
  }

  @Override
  protected int run(Tables tables) {
    Logging.showActivity();
    IngestJob job = ingest.prepare(tables, location, topic, broker, untilIdle);
    warmUpBridge(tables.open(location));
    try (Shutdown.Signal signal = new Shutdown.Signal()) {
      IngestWorker worker;
      try (IngestHost host = IngestHost.start(job)) {
        worker = host.worker();
        signal.waitFor(worker::isDone);
      }
      say(worker.outcome().describe());
    }
    return DONE;
  }
}
