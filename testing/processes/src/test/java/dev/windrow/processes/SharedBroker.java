package dev.windrow.processes;

import dev.windrow.server.EmbeddedBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * One broker for all tests that leave it running, or with {@code -Dwindrow.replicated} three. They
 * end with the JVM.
 */
final class SharedBroker {
  private static final String ADDRESS =
      System.getProperty("windrow.replicated") == null ? startOne() : startThree();

  private SharedBroker() {}

  static String address() {
    return ADDRESS;
  }

  private static String startOne() {
    EmbeddedBroker broker =
        EmbeddedBroker.start(
            Optional.empty(),
            0,
            config -> {
              config.remove("auto.create.topics.enable"); // Kafka's default is to create them.
              config.put("group.min.session.timeout.ms", "1000");
            });
    Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
    return broker.address();
  }

  private static String startThree() {
    try {
      ReplicatedBrokers brokers =
          new ReplicatedBrokers(Files.createTempDirectory(Path.of("target"), "brokers"));
      Runtime.getRuntime().addShutdownHook(new Thread(brokers::close));
      return brokers.address();
    } catch (Exception failure) {
      throw new IllegalStateException(failure);
    }
  }
}
