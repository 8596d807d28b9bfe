package dev.windrow.connectors.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.connectors.s3.S3Uploads.Upload;
import dev.windrow.table.codec.Json;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * A staged file whose bytes wait in an open upload of its target, where no reader sees them. So its
 * move copies nothing. The object at the staged path holds the file's footer, and then a note of
 * how to complete the upload. Its metadata has the lengths of the file and of the footer.
 */
record StagedUpload(String key, ObjectHead head, long fileBytes, long footerBytes) {
  /** The name of the metadata, with the format's version. */
  private static final String LENGTHS = "windrow-staged-1";

  /** What a move needs. The ticket is named by what follows the staged key. */
  record Note(String target, String upload, String write, String ticket, List<String> parts) {}

  /** Gives nothing for an ordinary object. */
  static Optional<StagedUpload> of(String key, ObjectHead head) {
    return head.get(LENGTHS)
        .map(lengths -> lengths.split("/", -1))
        .map(both -> new StagedUpload(key, head, Long.parseLong(both[0]), Long.parseLong(both[1])));
  }

  static void write(S3Api s3, String key, long fileBytes, ByteArrayOutputStream footer, Note note)
      throws IOException {
    Map<String, String> metadata = Map.of(LENGTHS, fileBytes + "/" + footer.size());
    footer.write(Json.print(Json.toTree(note)).getBytes(UTF_8));
    s3.objects().put(key, footer.toByteArray(), footer.size(), metadata);
  }

  /** Where a byte of the file lies in the staged object. */
  long positionOf(long position) throws IOException {
    if (position < fileBytes - footerBytes) {
      throw new IOException("only the footer of a staged file can be read");
    }
    return position - (fileBytes - footerBytes);
  }

  /**
   * Moves the file. Its ticket has lain beside it from the start, so no check of the source is
   * needed. If the upload is gone, the staged file goes too, and is then written again.
   */
  boolean complete(S3Api s3, String to) throws IOException {
    Note note = readNote(s3);
    if (!note.target().equals(to)) {
      throw new IOException("it was staged for " + note.target());
    }
    Upload upload = new Upload(to, note.upload());
    List<String> leftovers = List.of(key, key + note.ticket());
    if (!s3.sender().despiteContention(() -> s3.uploads().completeIfAbsent(upload, note.parts()))) {
      Optional<ObjectHead> target = s3.objects().head(to);
      if (target.isEmpty()) {
        new Tickets(s3).delete(key);
        throw new FileNotFoundException(key);
      }
      if (!target.get().isWrittenBy(UUID.fromString(note.write()))) {
        return false;
      }
    }
    s3.objects().delete(leftovers);
    return true;
  }

  private Note readNote(S3Api s3) throws IOException {
    byte[] bytes = new byte[Math.toIntExact(head.length() - footerBytes)];
    ObjectReader.open(s3, key, bytes.length).readStored(footerBytes, bytes, 0, bytes.length);
    return Json.fromTree(Json.parseObject(bytes), Note.class);
  }
}
