package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.client.Operation;
import dev.windrow.client.TableClient;
import dev.windrow.connectors.HadoopFileSystems;
import dev.windrow.connectors.HadoopSettings;
import dev.windrow.embedded.InlineServices;
import dev.windrow.interop.S3Proxy;
import dev.windrow.interop.S3Proxy.Request;
import dev.windrow.interop.SeaweedFs;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.Storages;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.util.KerberosName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients in one JVM share neither each other's Hadoop settings nor the host program's. */
class SeparateClientsTest {
  private final String location = SeaweedFs.shared().newLocation();
  private final Map<String, String> settings = SeaweedFs.shared().hadoopSettings();

  @Test
  void clientWithAWrongKeyDoesNotBorrowTheRightOne() {
    Storage right = Storages.at(location, settings);
    right.createIfAbsent("a", new byte[] {1});

    Storage wrong = Storages.at(location, with("fs.s3a.secret.key", "mistyped"));

    assertThatThrownBy(() -> wrong.read("a")).hasMessageContaining("permission denied");
    assertThat(right.read("a")).contains(new byte[] {1});
  }

  @Test
  void eachClientReachesTheMetadataTableThroughItsOwnEndpoint(@TempDir Path folder)
      throws Exception {
    String table = SampleTable.create(folder, new SampleTable.Variant(9, true, false)).upload();
    for (long client = 0; client < 2; client++) {
      long value = client;
      Faults writes = new Faults();
      try (S3Proxy proxy = new S3Proxy()) {
        proxy.during(
            table,
            writes.noteWrites(),
            () ->
                new TableClient(
                        SampleTable.tables(proxy.hadoopSettings()), table, new InlineServices())
                    .write(Operation.UPSERT, SampleTable.rows(value, 0)));
      }

      assertThat(writes.hit())
          .map(Request::target)
          .anyMatch(target -> target.contains("/.hoodie/timeline/"))
          .anyMatch(target -> target.contains("/.hoodie/metadata/files/"));
    }
  }

  @Test
  void equalSettingsShareOneFileSystemForAllTablesOfABucket() throws IOException {
    FileSystem first = HadoopFileSystems.get(URI.create(location), settings);
    URI other = URI.create(SeaweedFs.shared().newLocation());

    assertThat(HadoopFileSystems.get(other, new HashMap<>(settings))).isSameAs(first);
    assertThat(HadoopFileSystems.get(other, HadoopSettings.complete(settings))).isSameAs(first);
  }

  @Test
  void hostProgramMayCloseItsOwnFileSystems() throws IOException {
    Storage storage = Storages.at(location, settings);

    FileSystem.closeAll();

    assertThat(storage.createIfAbsent("a", new byte[0])).isTrue();
    assertThat(storage.list("")).hasSize(1);
  }

  /** The rules that map principals to users are set with the rest of Hadoop's security. */
  @Test
  void hostProgramsSecurityIsKept() {
    String rules = "RULE:[1:$1](host)s/.*/program/";
    Configuration hosts = new Configuration();
    hosts.set("hadoop.security.auth_to_local", rules);
    UserGroupInformation.setConfiguration(hosts);
    try {
      Storages.at(location, with("fs.s3a.user.agent.prefix", UUID.randomUUID().toString()));

      assertThat(KerberosName.getRules()).isEqualTo(rules);
    } finally {
      UserGroupInformation.setConfiguration(new Configuration());
    }
  }

  @Test
  void kerberosIsNotTurnedOnUnderAHostProgramThatRunsWithoutIt() {
    UserGroupInformation.setConfiguration(new Configuration());

    assertThatThrownBy(
            () ->
                Storages.at(
                    "viewfs://none/t", Map.of("hadoop.security.authentication", "kerberos")))
        .hasMessageContainingAll("viewfs://none/t", "ask for Kerberos", "whole process");
    assertThat(UserGroupInformation.isSecurityEnabled()).isFalse();
  }

  private Map<String, String> with(String key, String value) {
    Map<String, String> changed = new HashMap<>(settings);
    changed.put(key, value);
    return changed;
  }
}
