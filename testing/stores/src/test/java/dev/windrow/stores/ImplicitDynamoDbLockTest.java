package dev.windrow.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.interop.SeaweedFs;
import dev.windrow.table.Table;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.transaction.Transaction;
import java.io.IOException;
import java.util.Optional;
import org.apache.hudi.common.util.hash.HashID;
import org.junit.jupiter.api.Test;

/** The rival is Hudi's other provider, with the key that Hudi's own hash gives. */
class ImplicitDynamoDbLockTest extends DynamoDbLockTest {
  ImplicitDynamoDbLockTest() {
    settings.put(TableSettings.LOCK_PROVIDER.key(), Moto.IMPLICIT);
  }

  @Override
  String key() throws IOException {
    return HashID.generateXXHashAsString(folder.toRealPath() + "/", HashID.Size.BITS_64);
  }

  @Test
  void keyOnS3IsThatOfTheSchemeS3() {
    Table table =
        new BareTable("s3a://lake/trips", SeaweedFs.shared().hadoopSettings()).open(settings);

    try (Transaction held = Transaction.begin(table, AMPLE)) {
      assertThat(amazons(1_000).getLock("52B6F91537859B95", Optional.empty())).isPresent();
    }
  }
}
