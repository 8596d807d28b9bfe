package dev.windrow.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windrow.interop.SeaweedFs;
import dev.windrow.table.storage.RandomInput;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.storage.Storages;
import dev.windrow.table.view.Partitions;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;

class S3StorageTest extends StorageContract {
  private final SeaweedFs server = SeaweedFs.shared();
  private final String location = server.newLocation();

  @Override
  Storage storage() {
    return Storages.at(location, server.hadoopSettings());
  }

  /** SeaweedFS makes each loser wait a second. */
  @Override
  int races() {
    return 2;
  }

  @Test
  void fileOfSeveralPartsIsWrittenAndMovedWhole() throws IOException {
    byte[] content = new byte[(11 << 20) + 7];
    new Random(1).nextBytes(content);
    try (OutputStream out = storage().create("staged")) {
      out.write(content);
    }

    assertThat(storage().moveIfAbsent("staged", "p/file")).isTrue();

    assertThat(
            storage()
                .read("p/file")
                .map(ByteBuffer::wrap)
                .orElseThrow()
                .mismatch(ByteBuffer.wrap(content)))
        .isEqualTo(-1);
    assertThat(storage().list("")).map(StorageEntry::name).containsExactly("p");
    assertThat(server.openUploads(location)).isEmpty();
  }

  @AfterEach
  void noUploadIsLeftOpen() {
    assertThat(server.openUploads(location)).isEmpty();
  }

  @Test
  void stagedFileWhoseUploadHasExpiredIsGone() throws IOException {
    storage().stage("staging/0", "p/file").close();
    server.client().listMultipartUploads(list -> list.bucket("lake")).uploads().stream()
        .filter(upload -> upload.key().contains(URI.create(location).getPath().substring(1)))
        .forEach(
            upload ->
                server
                    .client()
                    .abortMultipartUpload(
                        abort ->
                            abort.bucket("lake").key(upload.key()).uploadId(upload.uploadId())));

    assertThatThrownBy(() -> storage().moveIfAbsent("staging/0", "p/file"))
        .hasMessageContaining("no such file");
    assertThat(storage().listTree("")).isEmpty();
  }

  @Test
  void fileThatAnotherProcessHasReplacedIsReadAnewAfterAListing() {
    storage().createIfAbsent("p/file", new byte[] {1});
    assertThat(storage().readListed("p/file")).contains(new byte[] {1});
    String key = URI.create(location).getPath().substring(1) + "/p/file";

    server
        .client()
        .putObject(put -> put.bucket("lake").key(key), RequestBody.fromBytes(new byte[] {2}));
    storage().list("p");

    assertThat(storage().readListed("p/file")).contains(new byte[] {2});
  }

  @Test
  void readerNeverMixesTwoVersionsOfAFile() {
    storage().createIfAbsent("file", new byte[200_000]);
    try (RandomInput input = storage().open("file")) {
      storage().delete("file");
      storage().createIfAbsent("file", new byte[200_001]);

      assertThatThrownBy(() -> input.readFully(0, new byte[1], 0, 1))
          .hasMessageContaining("replaced while it was read");
    }
  }

  @Test
  void listingsAndDeletionsGoOnPastAPage() {
    Map<String, String> settings = new HashMap<>(server.hadoopSettings());
    settings.putAll(Map.of("fs.s3a.paging.maximum", "2", "fs.s3a.bulk.delete.page.size", "2"));
    Storage paged = Storages.at(location, settings);
    List<String> partitions = List.of("a", "a-b", "a1/x", "a1/y z", "b");
    for (String partition : partitions) {
      Stream.of(".hoodie_partition_metadata", ".1.log", ".2.log", "3")
          .forEach(name -> paged.createIfAbsent(partition + "/" + name, new byte[0]));
    }

    assertThat(Partitions.list(paged)).isEqualTo(partitions);
    assertThat(paged.list("a")).hasSize(4);
    assertThat(paged.listTree("")).hasSize(20);
    paged.deleteTree("a1");
    assertThat(paged.list("")).map(StorageEntry::name).containsOnly("a", "a-b", "b");
  }

  /** A bulk names folders too, and must not take a ticket that has just been left in one. */
  @Test
  void serverDeletesNoFileWithItsFolder() {
    storage().createIfAbsent("p/ticket", new byte[] {1});
    String folder = URI.create(location).getPath().substring(1) + "/p/";

    server
        .client()
        .deleteObjects(
            bulk ->
                bulk.bucket("lake")
                    .delete(keys -> keys.objects(ObjectIdentifier.builder().key(folder).build())));

    assertThat(storage().hasFile("p/ticket")).isTrue();
  }

  @Test
  void schemeS3ReachesTheSameFiles() {
    storage().createIfAbsent("a", new byte[] {1});

    Storage other = Storages.at(location.replace("s3a:", "s3:"), server.hadoopSettings());

    assertThat(other.location()).startsWith("s3://");
    assertThat(other.createIfAbsent("a", new byte[] {2})).isFalse();
    assertThat(other.list("")).map(StorageEntry::name).containsExactly("a");
  }

  @Test
  void missingBucketIsAnErrorAndNoEmptyTable() {
    Storage storage = Storages.at("s3a://no-such-bucket/t", server.hadoopSettings());

    assertThatThrownBy(() -> storage.read("a"))
        .hasMessageContainingAll("s3a://no-such-bucket/t/a", "bucket does not exist");
  }
}
