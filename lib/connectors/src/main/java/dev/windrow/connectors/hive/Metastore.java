package dev.windrow.connectors.hive;

import dev.windrow.table.failure.TransientException;
import java.net.URI;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;

/**
 * The calls of a Hive metastore that lock one table. Each has a connection of its own, to the first
 * server that accepts one. The numbers are the ids and codes of {@code hive_metastore.thrift}.
 */
record Metastore(List<URI> servers, String database, String table) {
  private static final int TIMEOUT_MILLIS = 15_000;
  private static final int EXCLUSIVE = 3;
  private static final int TABLE_LEVEL = 2;
  private static final int NO_TRANSACTION = 6;
  private static final int ACQUIRED = 1;

  /** The field of an answer that holds the result. Any other holds an exception. */
  private static final int RESULT = 0;

  /** A lock that is held, or that waits for its turn. */
  record Claim(long id, boolean isAcquired) {}

  /** A lock as the metastore shows it to others. */
  record Shown(long id, String agent, long lastHeartbeat) {}

  Claim lock(String agent) {
    ThriftStruct component =
        new ThriftStruct(
            Map.of(1, EXCLUSIVE, 2, TABLE_LEVEL, 3, database, 4, table, 6, NO_TRANSACTION));
    String host = System.getenv().getOrDefault("HOSTNAME", "unknown");
    ThriftStruct request =
        new ThriftStruct(
            Map.of(
                1,
                List.of(component),
                3,
                System.getProperty("user.name", "windrow"),
                4,
                host,
                5,
                agent));
    return claimIn(call("lock", request));
  }

  /** Asks again for a lock that waits, which also counts as its heartbeat. */
  Claim check(long id) {
    return claimIn(call("check_lock", ThriftStruct.of(id)));
  }

  /** Returns false if the lock is gone. */
  boolean heartbeat(long id) {
    return call("heartbeat", ThriftStruct.of(id)).fields().isEmpty();
  }

  /** Ends a lock, unless it is gone. */
  void unlock(long id) {
    call("unlock", ThriftStruct.of(id));
  }

  /** The table's locks. Hive 3 stores their names in lower case, and Hive 2 as they were given. */
  List<Shown> locks() {
    return Stream.of(
            Map.<Integer, Object>of(1, database, 2, table),
            Map.<Integer, Object>of(
                1, database.toLowerCase(Locale.ROOT), 2, table.toLowerCase(Locale.ROOT)))
        .distinct()
        .flatMap(names -> resultIn(call("show_locks", new ThriftStruct(names))).structs(1).stream())
        .map(lock -> new Shown(lock.number(1), lock.text(13), lock.number(8)))
        .distinct()
        .toList();
  }

  /** Names the lock for people. */
  String place() {
    return "%s.%s in the Hive metastore at %s"
        .formatted(
            database, table, servers.stream().map(URI::toString).collect(Collectors.joining(",")));
  }

  private Claim claimIn(ThriftStruct answer) {
    ThriftStruct claim = resultIn(answer);
    return new Claim(claim.number(1), claim.number(2) == ACQUIRED);
  }

  private ThriftStruct resultIn(ThriftStruct answer) {
    return answer
        .struct(RESULT)
        .orElseThrow(
            () ->
                failure(
                    new TException(
                        answer.fields().keySet().stream()
                            .flatMap(id -> answer.struct(id).stream())
                            .map(exception -> exception.text(1))
                            .findFirst()
                            .orElse("it gave no answer"))));
  }

  private ThriftStruct call(String method, ThriftStruct request) {
    try (TSocket socket = connect()) {
      TProtocol wire = new TBinaryProtocol(socket);
      wire.writeMessageBegin(new TMessage(method, TMessageType.CALL, 1));
      ThriftStruct.of(request).writeTo(wire);
      wire.writeMessageEnd();
      socket.flush();
      if (wire.readMessageBegin().type == TMessageType.EXCEPTION) {
        throw new TException(
            TApplicationException.readFrom(wire).getMessage()
                + ". Locks need the metastore's transaction tables, and AWS Glue has none");
      }
      return ThriftStruct.readFrom(wire);
    } catch (TException failed) {
      throw failure(failed);
    }
  }

  private TSocket connect() throws TTransportException {
    for (Iterator<URI> left = servers.iterator(); ; ) {
      URI server = left.next();
      TSocket socket = new TSocket(server.getHost(), server.getPort(), TIMEOUT_MILLIS);
      try {
        socket.open();
        return socket;
      } catch (TTransportException unreachable) {
        if (!left.hasNext()) {
          throw unreachable;
        }
      }
    }
  }

  private TransientException failure(TException cause) {
    Throwable root = Objects.requireNonNullElse(cause.getCause(), cause);
    return new TransientException(
        "Cannot use the table lock %s: %s.".formatted(place(), root.getMessage()), cause);
  }
}
