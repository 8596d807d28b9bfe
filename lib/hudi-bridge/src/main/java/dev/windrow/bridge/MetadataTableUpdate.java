package dev.windrow.bridge;

import dev.windrow.table.WindrowException;
import dev.windrow.table.failure.TransientException;
import dev.windrow.table.transaction.MetadataTable.Target;
import java.io.EOFException;
import java.io.IOException;
import java.util.Optional;
import org.apache.hudi.common.table.HoodieTableMetaClient;

/** Opens Hudi's writer, runs one update, and turns Hudi's failures into Windrow's. */
final class MetadataTableUpdate {

  interface Step {
    void apply(MetadataWriter writer) throws IOException;
  }

  private MetadataTableUpdate() {}

  static void run(Target target, String purpose, Step step) {
    String location = target.storage().location();
    WriteGuard guard = new WriteGuard(location, target.checkLock());
    try (TableAccess access =
        TableAccess.open(
            target.storage(), target.hadoopSettings(), guard, new TimelineClock(target.zone()))) {
      HudiRuntime.prepare();
      HoodieTableMetaClient table = access.metaClient(location);

      try (MetadataWriter writer = MetadataWriter.open(access, table)) {
        step.apply(writer);
      }
    } catch (IOException | RuntimeException | LinkageError failure) {
      guard.rethrowRefusal();
      throw explain("Cannot %s in the metadata table of %s".formatted(purpose, location), failure);
    }
    // Hudi logs some failures and carries on, so a normal return does not prove the lock was held.
    guard.rethrowRefusal();
  }

  private static WindrowException explain(String what, Throwable failure) {
    Throwable root = failure;
    while (!(root instanceof WindrowException) && root.getCause() != null) {
      root = root.getCause();
    }
    String reason =
        Optional.ofNullable(root.getMessage())
            .flatMap(text -> text.lines().findFirst())
            .orElse(root.getClass().getSimpleName());
    String message = what + ": " + reason + (reason.endsWith(".") ? "" : ".");
    return isTransient(root)
        ? new TransientException(message, failure)
        : new WindrowException(message, failure);
  }

  /** Parsers report bad content as an {@link IOException} too, and that would only fail again. */
  private static boolean isTransient(Throwable root) {
    boolean badContent =
        root instanceof EOFException
            || root instanceof com.fasterxml.jackson.core.JacksonException
            || root instanceof org.apache.avro.InvalidAvroMagicException;
    return root instanceof TransientException || (root instanceof IOException && !badContent);
  }
}
