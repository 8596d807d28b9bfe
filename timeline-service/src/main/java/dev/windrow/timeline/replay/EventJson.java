package dev.windrow.timeline.replay;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.windrow.events.EventLog;
import dev.windrow.events.MessageCodec;
import dev.windrow.table.codec.Json;
import dev.windrow.timeline.signing.SignaturePolicy;
import java.util.List;
import java.util.function.Consumer;

/** Converts a table's events to JSON objects with the fields of their Avro schemas. */
public final class EventJson {
  private EventJson() {}

  /**
   * Passes on each intact event once, in log order, and returns the breaks in the hash chain.
   *
   * @param withContent whether to include the instant files' bytes, which print as Base64
   */
  public static List<AuditFinding> forEach(
      EventLog log, SignaturePolicy policy, boolean withContent, Consumer<ObjectNode> action) {
    ChainReader chain = new ChainReader(policy);
    log.forEach(
        record ->
            chain
                .read(record)
                .ifPresent(
                    event -> {
                      ObjectNode line =
                          Json.object()
                              .put("type", MessageCodec.nameOf(event))
                              .put("partition", record.partition())
                              .put("offset", record.offset());
                      Json.toTree(event).forEachEntry(line::set);
                      if (!event.link().isChained()) {
                        line.putNull("link");
                      }
                      if (!withContent) {
                        line.remove("content");
                      }
                      action.accept(line);
                    }));
    return chain.findings();
  }
}
