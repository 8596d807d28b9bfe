package dev.windrow.connectors.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.windrow.connectors.s3.S3Uploads.Upload;
import dev.windrow.table.storage.StorageEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Lets whoever deletes an object end the uploads that would publish it. Each such upload has a
 * ticket beside the object that names it, and a deletion aborts the uploads of the tickets.
 */
record Tickets(S3Api s3) {
  /** A ticket's key is the source's key, this text with the format's version, and a random id. */
  private static final String INFIX = ".move1-";

  private static final Pattern KEY = Pattern.compile(".*" + Pattern.quote(INFIX) + "[0-9a-f-]{36}");
  private static final int TREE_DELETE_ROUNDS = 5;

  static String newKey(String source) {
    return source + INFIX + UUID.randomUUID();
  }

  void write(String ticket, Upload upload) throws IOException {
    byte[] content = (upload.id() + "\n" + upload.key()).getBytes(UTF_8);
    s3.objects().put(ticket, content, content.length, Map.of());
  }

  /** Deletes an object, and then finds the tickets that were left before it went. */
  void delete(String key) throws IOException {
    abortIfTicket(key);
    s3.objects().delete(List.of(key));
    for (String ticket : s3.listing().keys(key + INFIX)) {
      delete(ticket);
    }
  }

  /** Looks again after deleting, which finds the tickets that were left meanwhile. */
  void deleteAllBelow(String prefix) throws IOException {
    List<String> keys = s3.listing().keys(prefix);
    for (int round = 0; !keys.isEmpty(); round++) {
      if (round == TREE_DELETE_ROUNDS) {
        throw new IOException("another process keeps writing there");
      }
      s3.sender().each(keys.stream().filter(KEY.asMatchPredicate()).toList(), this::abortIfTicket);
      List<String> all = withFolders(keys, prefix);
      boolean fitsOneRequest = all.size() <= s3.bucket().keysPerDelete;
      s3.objects().delete(fitsOneRequest ? all : keys);
      if (fitsOneRequest && !s3.listing().hasAny(prefix)) {
        return;
      }
      keys = s3.listing().keys(prefix);
    }
    for (List<String> folders :
        Lists.partition(withFolders(emptyFolders(prefix), prefix), s3.bucket().keysPerDelete)) {
      s3.objects().delete(folders);
    }
  }

  /** Some servers have real folders, and list them until they are deleted, deepest first. */
  private static List<String> withFolders(List<String> keys, String prefix) {
    Set<String> all = new TreeSet<>(Comparator.reverseOrder());
    all.addAll(keys);
    for (String key : keys) {
      for (int slash = key.indexOf('/', prefix.length() - 1);
          slash >= 0;
          slash = key.indexOf('/', slash + 1)) {
        all.add(key.substring(0, slash + 1));
      }
    }
    return List.copyOf(all);
  }

  private List<String> emptyFolders(String prefix) throws IOException {
    List<String> folders = new ArrayList<>(prefix.isEmpty() ? List.of() : List.of(prefix));
    List<StorageEntry> inner =
        s3.listing().children(prefix).stream().filter(StorageEntry::isFolder).toList();
    s3.sender()
        .each(inner, folder -> emptyFolders(prefix + folder.name() + "/"))
        .forEach(folders::addAll);
    return folders;
  }

  private boolean abortIfTicket(String key) throws IOException {
    if (!KEY.matcher(key).matches()) {
      return false;
    }
    String[] lines =
        s3.objects()
            .get(key)
            .map(ticket -> new String(ticket.pieces().get(0).bytes(), UTF_8))
            .orElse("")
            .split("\n", 2);
    if (lines.length == 2) {
      s3.uploads().abort(new Upload(lines[1], lines[0]));
    }
    return true;
  }
}
