package dev.windrow.events.kafka;

import dev.windrow.table.settings.SettingException;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Configures Kafka clients: defaults, then the user's settings, then values Windrow needs. */
final class ClientConfigs {
  private static final Logger LOG = LoggerFactory.getLogger(ClientConfigs.class);

  /** A broker with default settings refuses a shorter session timeout. */
  private static final Duration SHORTEST_SESSION = Duration.ofSeconds(6);

  private static final String JAAS = "sasl.jaas.config";
  private static final String ASSIGNOR = "partition.assignment.strategy";
  private static final Pattern FOR_ONE_CLIENT = Pattern.compile("^(?:admin|producer|consumer)\\.");

  /** The keys that users cannot set, because the services depend on their values. */
  private static final Set<String> RESERVED =
      Set.of(
          "bootstrap.servers",
          "group.id",
          "enable.auto.commit",
          "auto.offset.reset",
          "allow.auto.create.topics",
          "transactional.id",
          "key.serializer",
          "value.serializer",
          "key.deserializer",
          "value.deserializer");

  private final String address;
  private final Settings settings;
  private final Map<String, String> given = new HashMap<>();

  ClientConfigs(String address, Settings settings) {
    if (address.contains("@")) {
      throw new SettingException(
          "The broker's address must be HOST:PORT. A login goes into %s%s."
              .formatted(KafkaSettings.CLIENT_PREFIX, JAAS));
    }
    this.address = address;
    this.settings = settings;
    settings.under(KafkaSettings.CLIENT_PREFIX).forEach(this::accept);
  }

  Map<String, Object> admin() {
    Map<String, Object> config = config("admin", Map.of("request.timeout.ms", waitMillis()));
    config.putIfAbsent(
        "default.api.timeout.ms",
        Long.toString(
            Math.max(number(config, "request.timeout.ms"), Long.parseLong(waitMillis()))));
    return config;
  }

  Map<String, Object> producer() {
    Map<String, Object> config =
        config(
            "producer",
            Map.of(
                "acks",
                "all",
                "linger.ms",
                "0",
                // A new partition may refuse the first batch and take the second, after which the
                // first never lands.
                "max.in.flight.requests.per.connection",
                "1",
                "max.block.ms",
                waitMillis(),
                "request.timeout.ms",
                waitMillis()));
    config.putIfAbsent(
        "delivery.timeout.ms",
        Long.toString(2 * number(config, "request.timeout.ms") + number(config, "linger.ms")));
    return config;
  }

  /** Configures a consumer that has no group and keeps no offsets. */
  Map<String, Object> reader() {
    return consumer(Map.of("receive.buffer.bytes", "-1", "max.poll.records", "5000"));
  }

  /** Configures a consumer in a service's group. */
  Map<String, Object> member(Subscription subscription) {
    Map<String, String> defaults = new HashMap<>(subscription.tuning());
    if ("consumer".equalsIgnoreCase(String.valueOf(reader().get("group.protocol")))) {
      // In the newer protocol the broker assigns the partitions and times the session.
      if (RangeAssignor.class.getName().equals(defaults.remove(ASSIGNOR))) {
        defaults.put("group.remote.assignor", "range");
      }
    } else {
      long lease = settings.get(TableSettings.LEASE).toMillis();
      defaults.put(
          "session.timeout.ms", Long.toString(Math.max(lease, SHORTEST_SESSION.toMillis())));
      defaults.put("heartbeat.interval.ms", "500");
    }
    Map<String, Object> config = consumer(defaults);
    config.put("group.id", settings.get(KafkaSettings.TOPIC_PREFIX) + subscription.service());
    return config;
  }

  /**
   * A member's session timeout. Under the newer protocol the broker sets it, so assume the
   * shortest.
   */
  Duration sessionTimeout(Subscription subscription) {
    long millis = number(member(subscription), "session.timeout.ms");
    return millis > 0 ? Duration.ofMillis(millis) : SHORTEST_SESSION;
  }

  private Map<String, Object> consumer(Map<String, String> defaults) {
    Map<String, Object> config = config("consumer", defaults);
    config.putIfAbsent("fetch.max.wait.ms", "200");
    config.put("auto.offset.reset", "earliest");
    config.put("enable.auto.commit", "false");
    config.put("allow.auto.create.topics", "false");
    return config;
  }

  private Map<String, Object> config(String client, Map<String, String> defaults) {
    Map<String, Object> config = new HashMap<>(defaults);
    config.put("enable.metrics.push", "false");
    given.forEach(
        (key, text) -> {
          if (!FOR_ONE_CLIENT.matcher(key).find()) {
            config.put(key, given.getOrDefault(client + "." + key, text));
          } else if (key.startsWith(client + ".")) {
            config.put(key.substring(client.length() + 1), text);
          }
        });
    config.put("bootstrap.servers", address);
    return config;
  }

  private void accept(String key, String text) {
    if (key.equals("bootstrap.servers") && text.strip().equals(address)) {
      return;
    }
    String name = FOR_ONE_CLIENT.matcher(key).replaceFirst("");
    if (RESERVED.contains(name)) {
      LOG.warn("Ignored {}{}, which Windrow decides itself.", KafkaSettings.CLIENT_PREFIX, key);
      return;
    }
    if (name.equals(JAAS)) {
      requireJaas(key, text);
    }
    given.put(key, text);
  }

  @SuppressWarnings("UnusedException") // Kafka's parser quotes the word at which it stopped.
  private static void requireJaas(String key, String text) {
    try {
      JaasContext.loadClientContext(Map.of(JAAS, new Password(text)));
    } catch (IllegalArgumentException | KafkaException malformed) {
      throw new SettingException(
          ("The setting %s%s must name one login module that Kafka allows, as in: MODULE required"
                  + " username=\"NAME\" password=\"WORD\";")
              .formatted(KafkaSettings.CLIENT_PREFIX, key));
    }
  }

  private String waitMillis() {
    return Long.toString(settings.get(KafkaSettings.BROKER_WAIT).toMillis());
  }

  /** Returns zero for a value that is not a number. Kafka's client then refuses it by name. */
  private static long number(Map<String, Object> config, String key) {
    String text = String.valueOf(config.get(key)).strip();
    return text.matches("\\d{1,9}") ? Long.parseLong(text) : 0;
  }
}
