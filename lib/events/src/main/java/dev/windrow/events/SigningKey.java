package dev.windrow.events;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A secret that signs events with HMAC-SHA256. No method gives it away. Thread-safe. */
public final class SigningKey {
  private static final String ALGORITHM = "HmacSHA256";
  private static final int ID_DIGITS = 16;

  /** No record starts like this, so a key's id is no part of any event's signature. */
  private static final byte[] ID_TEXT = "windrow key id".getBytes(US_ASCII);

  private final SecretKeySpec secret;
  private final String id;

  public SigningKey(byte[] secret) {
    this.secret = new SecretKeySpec(secret, ALGORITHM);
    this.id = sign(ID_TEXT, ID_TEXT.length).substring(0, ID_DIGITS);
  }

  /** The name of this key in events. It is safe to show. */
  public String id() {
    return id;
  }

  /** Returns the signature of an array's first bytes, in 64 hex digits. */
  String sign(byte[] bytes, int length) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(secret);
      mac.update(bytes, 0, length);
      return HexFormat.of().formatHex(mac.doFinal());
    } catch (GeneralSecurityException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  @Override
  public String toString() {
    return "key " + id;
  }
}
