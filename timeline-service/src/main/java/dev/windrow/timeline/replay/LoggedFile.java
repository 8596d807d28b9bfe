package dev.windrow.timeline.replay;

import dev.windrow.events.TimelineMessage.InstantChanged;
import dev.windrow.table.TableVersion;
import dev.windrow.table.timeline.Action;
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
  private final InstantTime time;
  private final Action action;
  private final State state;
  private final @Nullable InstantTime completion;
  private final long digestHigh;
  private final long digestLow;
  private final long address;
  private final long @Nullable [] chunkAddresses;
  private final int bytes;
  private final boolean isSecondLayout;
  private final boolean isExact;
  private final InstantTime sinceTime;
  private final long sinceStep;
  private @Nullable Departure departure;

  LoggedFile(InstantFile file, InstantChanged event, Chunks.Whole whole, Moment since) {
    Digest digest = Digest.of(whole.content());
    this.time = file.time();
    this.action = file.action();
    this.state = file.state();
    this.completion = file.completion().orElse(null);
    this.digestHigh = digest.high();
    this.digestLow = digest.low();
    this.address = whole.addresses()[0];
    this.chunkAddresses = whole.addresses().length > 1 ? whole.addresses() : null;
    this.bytes = whole.content().length;
    this.isSecondLayout = event.tableVersion() > TableVersion.SIX.number();
    this.isExact =
        event.link().isChained() ? !event.reencoded() : isSecondLayout || !event.fromArchive();
    this.sinceTime = since.time();
    this.sinceStep = since.step();
  }

  public InstantFile file() {
    return new InstantFile(time, action, state, Optional.ofNullable(completion));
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
    return state == State.COMPLETED && action.writesData();
  }

  long[] addresses() {
    return chunkAddresses == null ? new long[] {address} : chunkAddresses;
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
