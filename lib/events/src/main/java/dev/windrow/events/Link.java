package dev.windrow.events;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * An event's place in its table's hash chain. The hash ends the record and covers every byte before
 * it, so it can be checked without a schema.
 *
 * @param sequence the event's number, starting at 1
 * @param previous the hash of the event before, empty for the first
 * @param keyId names the key that signed the event, empty if none did
 * @param signature covers every byte before it, and only the hash follows it
 */
public record Link(long sequence, String previous, String keyId, String signature, String hash) {
  /** The link of a version 1 event, and the predecessor of a chain's first event. */
  public static final Link NONE = new Link(0, "", "", "", "");

  private static final int HASH_DIGITS = 64;
  private static final String BLANK = "0".repeat(HASH_DIGITS);

  /** The signature, the two bytes in which Avro writes the hash's length, and the hash. */
  private static final int SIGNATURE_FROM_END = HASH_DIGITS + 2 + HASH_DIGITS;

  private static final ThreadLocal<MessageDigest> DIGESTS =
      ThreadLocal.withInitial(Link::newDigest);

  @JsonIgnore
  public boolean isChained() {
    return !equals(NONE);
  }

  /** Whether the event claims to be signed. Only its key can tell whether it is. */
  @JsonIgnore
  public boolean isSigned() {
    return !keyId.isEmpty() || !signature.isEmpty();
  }

  /** Returns a copy of the event that is linked after this link. */
  public TimelineMessage append(TimelineMessage event) {
    byte[] draft = MessageCodec.encode(event.with(next("", "", BLANK)));
    return event.with(next("", "", hashOf(draft)));
  }

  /** Returns a copy of the event that is linked after this link, and signed. */
  public TimelineMessage append(TimelineMessage event, SigningKey key) {
    byte[] draft = MessageCodec.encode(event.with(next(key.id(), BLANK, BLANK)));
    int start = draft.length - SIGNATURE_FROM_END;
    String signed = key.sign(draft, start);
    System.arraycopy(signed.getBytes(US_ASCII), 0, draft, start, HASH_DIGITS);
    return event.with(next(key.id(), signed, hashOf(draft)));
  }

  private Link next(String nextKeyId, String nextSignature, String nextHash) {
    return new Link(sequence + 1, hash, nextKeyId, nextSignature, nextHash);
  }

  /** Whether this key signed the record that holds this link, and it is unchanged since. */
  public boolean isSignedBy(SigningKey key, byte[] record) {
    int start = record.length - SIGNATURE_FROM_END;
    return start > 0
        && MessageDigest.isEqual(
            key.sign(record, start).getBytes(US_ASCII),
            Arrays.copyOfRange(record, start, start + HASH_DIGITS))
        && matchesHashOf(record);
  }

  /** Whether the record that holds this link is unchanged since it was written. */
  public boolean matchesHashOf(byte[] record) {
    int end = record.length - HASH_DIGITS;
    return end > 0
        && hash.equals(new String(record, end, HASH_DIGITS, US_ASCII))
        && hash.equals(hashOf(record));
  }

  /** Returns the SHA-256 of an array's first bytes. */
  public static byte[] sha256(byte[] bytes, int length) {
    MessageDigest digest = DIGESTS.get();
    digest.update(bytes, 0, length);
    return digest.digest();
  }

  private static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private static String hashOf(byte[] record) {
    return HexFormat.of().formatHex(sha256(record, record.length - HASH_DIGITS));
  }
}
