package dev.windrow.connectors.s3;

import dev.windrow.table.storage.PrefixListing;
import dev.windrow.table.storage.RequestCounts.Kind;
import dev.windrow.table.storage.StorageEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The requests that list keys. No result depends on the order in which a server lists them. */
record S3Listing(S3Sender sender) {
  /** The entries of the folder that has this prefix, which is empty or ends in a slash. */
  List<StorageEntry> children(String prefix) throws IOException {
    List<StorageEntry> entries = new ArrayList<>();
    forEachPage(
        request(prefix).delimiter("/"),
        page -> {
          page.commonPrefixes().stream()
              .map(
                  folder ->
                      folder.prefix().substring(prefix.length(), folder.prefix().length() - 1))
              .filter(name -> !name.isEmpty())
              .forEach(name -> entries.add(new StorageEntry(name, true, 0, 0)));
          entries.addAll(filesIn(page, prefix.length()));
        });
    return entries;
  }

  /** The files at any depth below a prefix, each named by the rest of its key. */
  List<StorageEntry> files(String prefix) throws IOException {
    List<StorageEntry> files = new ArrayList<>();
    forEachPage(request(prefix), page -> files.addAll(filesIn(page, prefix.length())));
    return files;
  }

  /** All keys that start with a prefix, the markers of folders among them. */
  List<String> keys(String prefix) throws IOException {
    List<String> keys = new ArrayList<>();
    forEachPage(request(prefix), page -> page.contents().forEach(object -> keys.add(object.key())));
    return keys;
  }

  /**
   * The files that one request finds below a prefix.
   *
   * @param after a key at which the server may begin
   * @param nameStart the index in each key at which the entry's name begins
   */
  PrefixListing.Page page(String prefix, @Nullable String after, int nameStart) throws IOException {
    ListObjectsV2Response page = send(request(prefix).startAfter(after).build());
    return new PrefixListing.Page(
        filesIn(page, nameStart), !Boolean.TRUE.equals(page.isTruncated()));
  }

  /** Whether there is anything below a prefix, even an empty folder. */
  boolean hasAny(String prefix) throws IOException {
    ListObjectsV2Response page = send(request(prefix).delimiter("/").maxKeys(2).build());
    return !page.contents().isEmpty()
        || !page.commonPrefixes().isEmpty()
        || Boolean.TRUE.equals(page.isTruncated());
  }

  private void forEachPage(
      ListObjectsV2Request.Builder request, Consumer<ListObjectsV2Response> action)
      throws IOException {
    for (boolean hasMore = true; hasMore; ) {
      ListObjectsV2Response page = send(request.build());
      action.accept(page);
      hasMore = Boolean.TRUE.equals(page.isTruncated());
      if (hasMore && page.nextContinuationToken() == null) {
        throw new IOException("the server cut a listing short, and gave no way to go on");
      }
      request.continuationToken(page.nextContinuationToken());
    }
  }

  private ListObjectsV2Request.Builder request(String prefix) {
    S3Bucket bucket = sender.bucket();
    return ListObjectsV2Request.builder()
        .bucket(bucket.name)
        .prefix(prefix)
        .maxKeys(bucket.keysPerPage);
  }

  private ListObjectsV2Response send(ListObjectsV2Request request) throws IOException {
    S3Bucket bucket = sender.bucket();
    ListObjectsV2Response page =
        sender.send(Kind.LIST, request.prefix(), () -> bucket.client.listObjectsV2(request));
    page.contents()
        .forEach(object -> bucket.cache.noteTag(object.key(), String.valueOf(object.eTag())));
    return page;
  }

  private static List<StorageEntry> filesIn(ListObjectsV2Response page, int nameStart) {
    return page.contents().stream()
        .filter(object -> !isFolderMarker(object))
        .map(
            object ->
                new StorageEntry(
                    object.key().substring(nameStart),
                    false,
                    object.size(),
                    object.lastModified().toEpochMilli()))
        .toList();
  }

  /** S3A and EMR each mark a folder with an empty object. */
  private static boolean isFolderMarker(S3Object object) {
    return object.key().endsWith("/") || object.key().endsWith("_$folder$");
  }
}
