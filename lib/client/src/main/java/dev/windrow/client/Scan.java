package dev.windrow.client;

import dev.windrow.client.read.ParquetExport;
import dev.windrow.client.read.ReadPlan;
import dev.windrow.client.read.ScanReport;
import dev.windrow.client.read.SliceScanner;
import dev.windrow.table.WindrowException;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** The result of a query, which is read as it is consumed. */
public final class Scan {
  private final ReadPlan plan;
  private volatile @Nullable ScanReport report;

  Scan(ReadPlan plan) {
    this.plan = plan;
  }

  /** The type of the rows. */
  public Schema schema() {
    return plan.rowType();
  }

  /**
   * The checkpoint for the next {@link Query#changesSince}. Store it after handling all rows. It
   * passes the rows that a filter left out too. A query with a limit has none, and throws.
   */
  public String checkpoint() {
    if (plan.rows().isLimited()) {
      throw new WindrowException(
          "A read with a limit has no checkpoint: it would pass the rows beyond the limit.");
    }
    return plan.selection().checkpoint().toString();
  }

  /**
   * Hands each row over as a new record, in no order, on the calling thread. Values are in Avro's
   * generic form: a date is an Integer, a timestamp a Long, a decimal its bytes. Strings are {@link
   * String}.
   */
  public void forEach(Consumer<? super GenericRecord> action) {
    report = new SliceScanner(plan).forEach(action);
  }

  /** Counts the rows. Without a filter, that takes only the footer of a file that has no logs. */
  public long count() {
    return rowsOf(new SliceScanner(plan).count());
  }

  /**
   * Writes the rows to a new Parquet file, which appears whole or not at all, and returns how many
   * they are. The location is a path or a Hadoop URI outside the table.
   */
  public long writeParquet(String location) {
    return rowsOf(ParquetExport.write(plan, location));
  }

  /** How much the last finished pass over the rows could skip. It is empty before the first. */
  public Optional<ScanReport> report() {
    return Optional.ofNullable(report);
  }

  private long rowsOf(ScanReport pass) {
    report = pass;
    return pass.rows();
  }
}
