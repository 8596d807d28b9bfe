package dev.windrow.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.events.TimelineMessage.InstantRemoved;
import dev.windrow.table.timeline.InstantTime;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Decodes the two commonest events of schema versions 2 and 4 by hand, since a log has millions.
 */
final class TimelineDecoder {
  private final byte[] bytes;
  private final BinaryDecoder in;

  private final boolean hasSignature;

  TimelineDecoder(byte[] bytes, int start, boolean hasSignature) {
    this.hasSignature = hasSignature;
    this.bytes = bytes;
    this.in = DecoderFactory.get().binaryDecoder(bytes, start, bytes.length - start, null);
  }

  InstantChanged changed() throws IOException {
    return new InstantChanged(
        text(),
        new InstantTime(text()),
        text(),
        text(),
        text(),
        in.readInt(),
        in.readBoolean(),
        in.readLong(),
        in.readLong(),
        in.readInt(),
        in.readInt(),
        content(),
        in.readBoolean(),
        text(),
        link());
  }

  InstantRemoved removed() throws IOException {
    return new InstantRemoved(
        text(), new InstantTime(text()), text(), in.readBoolean(), in.readLong(), link());
  }

  private Link link() throws IOException {
    return hasSignature
        ? new Link(in.readLong(), text(), text(), text(), text())
        : new Link(in.readLong(), text(), "", "", text());
  }

  private String text() throws IOException {
    int length = in.readInt();
    return new String(bytes, skip(length), length, UTF_8);
  }

  /** Returns a view of the record's bytes, not a copy. */
  private ByteBuffer content() throws IOException {
    int length = in.readInt();
    return ByteBuffer.wrap(bytes, skip(length), length).slice();
  }

  private int skip(int length) throws IOException {
    int start = bytes.length - in.inputStream().available();
    in.skipFixed(length);
    return start;
  }
}
