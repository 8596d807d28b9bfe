package dev.windrow.interop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;

/**
 * A request or a reply of HTTP/1.1, as it is on the wire. The JDK's client would change the header
 * {@code Host}, which a request to S3 has signed.
 */
public record HttpMessage(String firstLine, Map<String, String> headers, ByteBuffer body) {
  /** Reads the first line and the headers, whose names ignore case. */
  static HttpMessage readHead(InputStream in) throws IOException {
    String firstLine = line(in);
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String line = line(in); !line.isEmpty(); line = line(in)) {
      String[] parts = line.split(":", 2);
      headers.put(parts[0], parts[1].strip());
    }
    return new HttpMessage(firstLine, headers, ByteBuffer.allocate(0));
  }

  /** One of S3's errors. A reply to {@code HEAD} has no body. */
  public static HttpMessage error(int status, String code, boolean hasBody) {
    String xml = hasBody ? "<Error><Code>" + code + "</Code></Error>" : "";
    return new HttpMessage(
        "HTTP/1.1 " + status + " " + code,
        Map.of("Content-Length", Integer.toString(xml.length())),
        ByteBuffer.wrap(xml.getBytes(ISO_8859_1)));
  }

  /** Reads the body that follows this head, and joins its chunks. */
  HttpMessage readBody(InputStream in) throws IOException {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    if (headers.remove("Transfer-Encoding") == null) {
      content.write(in.readNBytes(Integer.parseInt(headers.getOrDefault("Content-Length", "0"))));
    } else {
      for (int size = -1; size != 0; line(in)) {
        size = Integer.parseInt(line(in), 16);
        content.write(in.readNBytes(size));
      }
      headers.put("Content-Length", Integer.toString(content.size()));
    }
    return new HttpMessage(firstLine, headers, ByteBuffer.wrap(content.toByteArray()));
  }

  /** A word of the first line, counted from 0. */
  String word(int index) {
    return firstLine.split(" ", 3)[index];
  }

  void writeTo(OutputStream out) throws IOException {
    StringBuilder head = new StringBuilder(firstLine).append("\r\n");
    headers.forEach((name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
    out.write(head.append("\r\n").toString().getBytes(ISO_8859_1));
    out.write(body.array(), body.arrayOffset(), body.limit());
    out.flush();
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString().stripTrailing();
  }
}
