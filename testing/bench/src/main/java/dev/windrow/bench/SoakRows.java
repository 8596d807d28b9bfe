package dev.windrow.bench;

import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.TableClient;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;

/**
 * A seeded stream of small commits, and the rows it must leave. Of each twenty commits 17 add 100
 * rows, two update 20 of the last 500 and one deletes 10 of them.
 */
final class SoakRows {
  static final Schema SCHEMA =
      SchemaBuilder.record("event")
          .fields()
          .requiredInt("id")
          .requiredString("region")
          .requiredInt("revision")
          .requiredString("payload")
          .endRecord();

  private static final int ROWS_ADDED = 100;
  private static final int RECENT = 500;
  private static final int ABSENT = 0;

  /** Made at its full size, so that it adds nothing to the heap's growth. */
  private final int[] revisions;

  private final Random random = new Random(1);
  private int nextId;

  SoakRows(int commits) {
    revisions = new int[(commits + 1) * ROWS_ADDED];
  }

  /** Commits are numbered from 1. */
  void write(TableClient client, int commit) {
    if (commit % 20 == 15) {
      client.write(Operation.DELETE, rows(recent(10), ABSENT));
    } else if (commit % 10 == 0) {
      client.write(Operation.UPSERT, rows(recent(20), commit));
    } else {
      addRows(client, commit);
    }
  }

  void addRows(TableClient client, int commit) {
    nextId += ROWS_ADDED;
    client.write(Operation.BULK_INSERT, rows(IntStream.range(nextId - ROWS_ADDED, nextId), commit));
  }

  /** Throws unless the table has each row once, in its last revision, and gives their number. */
  long verify(TableClient client) {
    int[] found = new int[revisions.length];
    client
        .read(Query.snapshot())
        .forEach(
            row -> {
              int id = (int) row.get("id");
              int revision = (int) row.get("revision");
              if (found[id] != ABSENT || !row.get("payload").equals(payload(id, revision))) {
                throw new IllegalStateException("Row %d is doubled or damaged.".formatted(id));
              }
              found[id] = revision;
            });
    int wrong = Arrays.mismatch(found, revisions);
    if (wrong >= 0) {
      throw new IllegalStateException(
          "Row %d has revision %d instead of %d.".formatted(wrong, found[wrong], revisions[wrong]));
    }
    return Arrays.stream(found).filter(revision -> revision != ABSENT).count();
  }

  private IntStream recent(int count) {
    return random.ints(Math.max(0, nextId - RECENT), nextId).distinct().limit(count);
  }

  private List<GenericRecord> rows(IntStream ids, int revision) {
    List<GenericRecord> rows = new ArrayList<>();
    ids.forEach(
        id -> {
          revisions[id] = revision;
          rows.add(
              new GenericRecordBuilder(SCHEMA)
                  .set("id", id)
                  .set("region", id % 2 == 0 ? "east" : "west")
                  .set("revision", revision)
                  .set("payload", payload(id, revision))
                  .build());
        });
    return rows;
  }

  private static String payload(int id, int revision) {
    byte[] bytes = new byte[96];
    new Random(((long) id << 20) + revision).nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
