package dev.windrow.events.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.table.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClientConfigsTest {
  private static ClientConfigs given(String... keysAndValues) {
    Map<String, String> texts = new HashMap<>();
    for (int index = 0; index < keysAndValues.length; index += 2) {
      texts.put("windrow.kafka." + keysAndValues[index], keysAndValues[index + 1]);
    }
    return new ClientConfigs("127.0.0.1:1", Settings.of(texts));
  }

  @Test
  void settingReachesEveryClientUnlessOneHasItsOwn() {
    ClientConfigs configs = given("client.id", "all", "producer.client.id", "own");

    assertThat(List.of(configs.admin(), configs.reader(), configs.producer()))
        .map(config -> config.get("client.id"))
        .containsExactly("all", "all", "own");
  }

  @Test
  void timeoutsOfWindrowsMakeRoomForTheUsers() {
    ClientConfigs configs = given("request.timeout.ms", "90000", "linger.ms", "5");

    assertThat(configs.producer()).containsEntry("delivery.timeout.ms", "180005");
    assertThat(configs.admin()).containsEntry("default.api.timeout.ms", "90000");
  }

  @Test
  void settingsThatWouldLoseMessagesAreIgnored() {
    ClientConfigs configs = given("consumer.auto.offset.reset", "latest", "group.id", "mine");

    assertThat(configs.reader())
        .containsEntry("auto.offset.reset", "earliest")
        .doesNotContainKey("group.id");
  }
}
