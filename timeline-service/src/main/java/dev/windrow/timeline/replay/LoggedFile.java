package dev.windrow.timeline.replay;

import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.timeline.State;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One content of one instant file, and when the table had it. A long history holds a million of
 * these, so its fields are flat.
 */
public final class LoggedFile {
  private final InstantFile file;
  private final long digestHigh;
  private final long digestLow;
  private final long[] addresses;
  private final int bytes;
  private final boolean isSecondLayout;
  private final boolean isExact;
  private final InstantTime sinceTime;
  private final long sinceStep;
  private @Nullable Departure departure;

  LoggedFile(InstantFile file, InstantChanged event, Chunks.Whole whole, Moment since) {
    Digest digest = Digest.of(whole.content());
    this.file = file;
    this.digestHigh = digest.high();
    this.digestLow = digest.low();
    this.addresses = whole.addresses();
    this.bytes = whole.content().length;
    this.isSecondLayout = event.tableVersion() > TableVersion.SIX.number();
    this.isExact =
        event.link().isChained() ? !event.reencoded() : isSecondLayout || !event.fromArchive();
    this.sinceTime = since.time();
    this.sinceStep = since.step();
  }

  public InstantFile file() {
    return file;
  }

  public Digest digest() {
    return new Digest(digestHigh, digestLow);
  }

  public int bytes() {
    return bytes;
  }

  boolean isSecondLayout() {
    return isSecondLayout;
  }

  /** False if it comes from an archive that kept the meaning alone. */
  public boolean isExact() {
    return isExact;
  }

  /** Whether the log last saw it on the active timeline. */
  public boolean isActive() {
    return departure == null;
  }

  boolean isCompletedWrite() {
    return file.state() == State.COMPLETED && file.action().writesData();
  }

  long[] addresses() {
    return addresses;
  }

  Moment since() {
    return new Moment(sinceTime, sinceStep);
  }

  Optional<Departure> departure() {
    return Optional.ofNullable(departure);
  }

  boolean hasLeftBy(Moment moment) {
    return departure != null && departure.isOver(moment);
  }

  void depart(@Nullable Departure how) {
    departure = how;
  }
}
