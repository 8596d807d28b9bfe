package dev.windrow.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.windrow.table.Numbers;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.RetriableException;

/** A broker on loopback and Windrow's services, each a process of its own. */
final class Deployment implements AutoCloseable {
  private static final Duration DEADLINE = Duration.ofMinutes(20);
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Pattern ADDRESS = Pattern.compile("listening on (127\\.0\\.0\\.1:\\d+)\\R");
  private static final Pattern HTTP_ADDRESS =
      Pattern.compile("Listening on (http://127\\.0\\.0\\.1:\\d+)");
  private static final Duration SCRAPE = Duration.ofSeconds(1);
  private static final String EXECUTORS = "windrow.executor";

  private final Workshop shop;
  private final Map<String, String> settings;
  private final Map<Process, Path> logs = new LinkedHashMap<>();
  private String broker = "";

  Deployment(Workshop shop, Map<String, String> settings) {
    this.shop = shop;
    this.settings = settings;
  }

  void startBroker() throws Exception {
    Path log = shop.scratch("broker.log");
    launch(
        Commands.windrow(
            List.of("broker", "--port", "0", "--data-dir", shop.scratch("events").toString())),
        log);
    broker =
        await("the broker", () -> ADDRESS.matcher(Files.readString(log)).results().findFirst())
            .group(1);
  }

  Process start(String service, String... arguments) throws IOException {
    return launch(command(service, arguments), shop.scratch(service + ".log"));
  }

  Process startExecutor(int core) throws IOException {
    return launch(
        Commands.under(
            List.of("taskset", "--cpu-list", Integer.toString(core)), command("executor")),
        shop.scratch("executor.log"));
  }

  /** Waits until the tasks' partitions are shared among exactly this many executors. */
  void awaitExecutors(int count) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker))) {
      await(
          Numbers.count(count, "executor"),
          () ->
              executors(admin)
                  .filter(
                      group ->
                          group.groupState() == GroupState.STABLE
                              && group.members().size() == count));
    }
  }

  /** Waits until a process's counter with this label has reached a number. */
  void awaitCount(Process service, String meter, String label, long count) throws Exception {
    Path log = requireNonNull(logs.get(service));
    String address =
        await("the port", () -> HTTP_ADDRESS.matcher(Files.readString(log)).results().findFirst())
            .group(1);
    await(
        meter,
        () -> {
          Thread.sleep(SCRAPE.toMillis());
          try (InputStream meters = URI.create(address).resolve("/metrics").toURL().openStream()) {
            return new String(meters.readAllBytes(), UTF_8)
                .lines()
                .filter(line -> line.startsWith(meter + "{") && line.contains('"' + label + '"'))
                .filter(
                    line ->
                        Double.parseDouble(line.substring(line.lastIndexOf(' '))) >= (double) count)
                .findFirst();
          }
        });
  }

  /** Looks until there is something to see, as long as every service runs. */
  <T> T await(String what, Callable<Optional<T>> look) throws Exception {
    Instant deadline = Instant.now().plus(DEADLINE);
    for (Optional<T> found = look.call(); ; found = look.call()) {
      if (found.isPresent()) {
        return found.get();
      }
      for (Map.Entry<Process, Path> service : logs.entrySet()) {
        if (!service.getKey().isAlive()) {
          throw new IOException("A service has ended. See " + service.getValue());
        }
      }
      if (Instant.now().isAfter(deadline)) {
        throw new IOException("Waited in vain for %s. See %s".formatted(what, logs.values()));
      }
      Thread.sleep(POLL.toMillis());
    }
  }

  List<Process> running() {
    return List.copyOf(logs.keySet());
  }

  void stop(Process service) {
    logs.remove(service);
    service.destroy();
    service
        .onExit()
        .completeOnTimeout(service, 30, TimeUnit.SECONDS)
        .join()
        .destroyForcibly()
        .onExit()
        .join();
  }

  @Override
  public void close() {
    List<Process> services = new ArrayList<>(logs.keySet());
    Collections.reverse(services);
    services.forEach(this::stop);
  }

  private ProcessBuilder command(String service, String... arguments) {
    List<String> words = new ArrayList<>(List.of(service, "--kafka", broker));
    words.addAll(List.of(arguments));
    return Commands.windrow(Commands.withSettings(words, settings));
  }

  Process launch(ProcessBuilder command, Path log) throws IOException {
    Process process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    logs.put(process, log);
    return process;
  }

  private static Optional<ConsumerGroupDescription> executors(Admin admin)
      throws ExecutionException, InterruptedException {
    try {
      return Optional.ofNullable(
          admin.describeConsumerGroups(List.of(EXECUTORS)).all().get().get(EXECUTORS));
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof GroupIdNotFoundException
          || failure.getCause() instanceof RetriableException) {
        return Optional.empty();
      }
      throw failure;
    }
  }
}
