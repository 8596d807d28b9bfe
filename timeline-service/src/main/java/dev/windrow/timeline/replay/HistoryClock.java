package dev.windrow.timeline.replay;

import dev.windrow.table.timeline.Action;
import dev.windrow.table.timeline.InstantFile;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.timeline.replay.Departure.Way;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives moments to what the events tell, from nothing but the events. */
final class HistoryClock {
  static final long UNKNOWN = 0;

  private static final InstantTime BEGINNING = new InstantTime("0");

  /** The departures that no later file has followed yet. */
  private final List<Departure> open = new ArrayList<>();

  private final Map<Way, Departure> ofThisLook = new EnumMap<>(Way.class);
  private long lookMillis;
  private InstantTime latest = BEGINNING;
  private long step;
  private String zoneName = "";
  private Optional<ZoneId> zone = Optional.empty();

  /** For content that was never more than a file caught half written. */
  static Departure always(Way way) {
    return new Departure(way, new Moment(BEGINNING, 0), BEGINNING);
  }

  void tick() {
    step++;
  }

  void learnZone(String name) {
    if (!name.isEmpty() && !name.equals(zoneName)) {
      zoneName = name;
      try {
        zone = Optional.of(ZoneId.of(name));
      } catch (DateTimeException unknownToThisJvm) {
        zone = Optional.empty();
      }
    }
  }

  Optional<ZoneId> zone() {
    return zone;
  }

  InstantTime latestWith(InstantTime time) {
    return time.isAfter(latest) ? time : latest;
  }

  Moment arrival(LoggedInstant instant, InstantFile file, boolean fromArchive) {
    boolean isLate = instant.wasOvertakenBy(latest) || file.action() == Action.SAVEPOINT;
    Moment moment =
        new Moment(file.completion().orElse(isLate ? latestWith(file.time()) : file.time()), step);
    latest = latestWith(moment.time());
    if (!fromArchive && open.removeIf(departure -> departure.precede(moment))) {
      ofThisLook.clear();
    }
    return moment;
  }

  Departure departure(Way way, long noticedMillis) {
    if (noticedMillis != lookMillis) {
      ofThisLook.clear();
      lookMillis = noticedMillis;
    }
    return ofThisLook.computeIfAbsent(
        way,
        first -> {
          InstantTime noticed =
              noticedMillis == UNKNOWN ? Moment.END.time() : timeOf(noticedMillis);
          Departure departure = new Departure(way, new Moment(latest, step), noticed);
          open.add(departure);
          return departure;
        });
  }

  InstantTime timeOf(long millis) {
    LocalDateTime time =
        LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), zone.orElse(ZoneOffset.UTC));
    return time.getYear() < 0 || time.getYear() > 9999 ? latest : InstantTime.of(time);
  }
}
