package example;

import dev.windrow.client.Operation;
import dev.windrow.client.Query;
import dev.windrow.client.Scan;
import dev.windrow.client.TableClient;
import dev.windrow.client.TableSpec;
import dev.windrow.embedded.EmbeddedClient;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;

/** Creates a table, writes to it, clusters it inline and reads its changes. */
public final class Scores {
  private static final Schema SCHEMA =
      SchemaBuilder.record("score")
          .fields()
          .requiredString("player")
          .requiredString("league")
          .requiredLong("points")
          .endRecord();

  private Scores() {}

  /** Takes the new table's folder, which is a temporary one by default. */
  public static void main(String[] arguments) throws IOException {
    String location =
        arguments.length > 0 ? arguments[0] : Files.createTempDirectory("scores").toString();
    run(location, System.out::println);
  }

  static void run(String location, Consumer<GenericRecord> changes) {
    TableClient table =
        EmbeddedClient.create(
            location,
            TableSpec.of(SCHEMA, "player").partitionBy("league"),
            Map.of(
                "hoodie.clustering.inline", "true",
                "hoodie.clustering.inline.max.commits", "3"));

    table.write(Operation.BULK_INSERT, List.of(score("ada", 10), score("bo", 7)));
    String checkpoint = table.read(Query.snapshot()).checkpoint();

    table.write(Operation.BULK_INSERT, List.of(score("cy", 3)));
    // The third commit, after which the two files are clustered into one.
    table.write(Operation.UPSERT, List.of(score("bo", 12)));

    // Gives cy and the new bo. Clustering has moved ada, which is no change.
    Scan scan = table.read(Query.changesSince(checkpoint));
    scan.forEach(changes);
    System.out.println("The next read goes on from " + scan.checkpoint());
  }

  private static GenericRecord score(String player, long points) {
    return new GenericRecordBuilder(SCHEMA)
        .set("player", player)
        .set("league", "north")
        .set("points", points)
        .build();
  }
}
