package dev.windrow.services.lake;

import dev.windrow.table.Platform;
import dev.windrow.table.settings.Settings;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/**
 * Decides which tables' plans the executors get next: those that gain most for each byte. A waiting
 * plan's need doubles in each period of ageing, so none starves. Large plans may take three
 * quarters of the limits, and the rest is kept for small ones. Thread-safe.
 */
public final class PlanAdmission {
  /** While others wait, a plan in flight is looked at this often. */
  private static final Duration LOOK_INTERVAL = Duration.ofSeconds(5);

  /** The place of a table that has not been looked at for this long goes to another. */
  private static final Duration OVERDUE = Duration.ofMinutes(2);

  /** Working out a need lists the table, so it is not done at each of a busy table's commits. */
  private static final Duration NEED_LIFETIME = Duration.ofMinutes(1);

  private enum State {
    IDLE,
    WAITING,
    ADMITTED,
    IN_FLIGHT
  }

  private record Limits(int plans, long bytes) {
    int largePlans() {
      return Math.max(1, plans - Math.max(1, plans / 4));
    }

    long largeBytes() {
      return bytes - bytes / 4;
    }

    boolean isLarge(Ticket ticket) {
      return ticket.bytes > bytes / 4 / plans;
    }
  }

  private final Settings settings;
  private final Platform platform;
  private final Instant start;
  private final NavigableSet<Ticket> waiting =
      new TreeSet<>(
          Comparator.comparingDouble((Ticket ticket) -> -ticket.rank)
              .thenComparingLong(ticket -> ticket.serial));
  private final Set<Ticket> holders = new HashSet<>();
  private long serials;
  private Instant lastDispatch;
  private Instant contendedSince;

  public PlanAdmission(Settings settings, Platform platform) {
    this.settings = settings;
    this.platform = platform;
    this.start = platform.now();
    this.lastDispatch = start;
    this.contendedSince = start;
  }

  public void bindTo(MeterRegistry meters) {
    meters.gauge("windrow.planner.plans.waiting", this, PlanAdmission::waitingPlans);
    meters.gauge("windrow.planner.plans.in.flight", this, PlanAdmission::plansInFlight);
    meters.gauge("windrow.planner.bytes.in.flight", this, PlanAdmission::bytesInFlight);
  }

  /** Returns a ticket, which serves for all of one table's plans of one kind. */
  public synchronized Ticket newTicket() {
    return new Ticket(serials++);
  }

  /** The most that one plan may hold. */
  public long maxPlanBytes() {
    return limits().largeBytes();
  }

  public synchronized int waitingPlans() {
    return waiting.size();
  }

  synchronized int plansInFlight() {
    return holders.size();
  }

  synchronized long bytesInFlight() {
    return holders.stream().mapToLong(ticket -> ticket.bytes).sum();
  }

  private Limits limits() {
    Settings latest = settings.latest();
    return new Limits(latest.get(LakeSettings.MAX_PLANS), latest.get(LakeSettings.MAX_BYTES));
  }

  /** A large plan that does not fit yet is passed by small ones, but by no other large one. */
  private void dispatch() {
    lastDispatch = platform.now();
    if (waiting.isEmpty()) {
      return;
    }
    if (platform.isStale(contendedSince, OVERDUE)) {
      holders.removeIf(ticket -> platform.isStale(ticket.notedAt, OVERDUE));
    }
    Limits limits = limits();
    boolean hasPassedLarge = false;
    for (Iterator<Ticket> queue = waiting.iterator();
        queue.hasNext() && holders.size() < limits.plans(); ) {
      Ticket next = queue.next();
      if (limits.isLarge(next) && (hasPassedLarge || !fitsAmongLarge(next, limits))) {
        hasPassedLarge = true;
      } else {
        queue.remove();
        next.hold(State.ADMITTED);
      }
    }
  }

  /** A group cannot be cut, so a plan of any size fits while no other large one runs. */
  private boolean fitsAmongLarge(Ticket next, Limits limits) {
    List<Ticket> large = holders.stream().filter(limits::isLarge).toList();
    return large.isEmpty()
        || (large.size() < limits.largePlans()
            && large.stream().mapToLong(ticket -> ticket.bytes).sum() + next.bytes
                <= limits.largeBytes());
  }

  /** A place in the queue or in flight. Each visit to its table must end with {@link #settle}. */
  public final class Ticket {
    private final long serial;
    private volatile State state = State.IDLE;
    private Optional<Instant> dueSince = Optional.empty();
    private Instant notedAt = start;
    private double rank;
    private long bytes;
    private boolean hasAsked;

    private Ticket(long serial) {
      this.serial = serial;
    }

    /** Whether the plan goes on waiting, with the need that it gave a moment ago. */
    public boolean keepsWaiting() {
      synchronized (PlanAdmission.this) {
        hasAsked = state == State.WAITING && !platform.isStale(notedAt, NEED_LIFETIME);
        return hasAsked;
      }
    }

    /** Returns whether the plan may be made now. Otherwise it waits for its turn. */
    public boolean request(Need need, Settings ofTable) {
      synchronized (PlanAdmission.this) {
        hasAsked = true;
        if (state != State.ADMITTED || need.bytes() > bytes) {
          enqueue(need, ofTable);
        }
        if (state != State.ADMITTED) {
          return false;
        }
        state = State.IN_FLIGHT;
        return true;
      }
    }

    /**
     * Ends a visit.
     *
     * @param rewriting the bytes of the table's plans of this kind that need an executor, if any do
     */
    public void settle(OptionalLong rewriting) {
      synchronized (PlanAdmission.this) {
        boolean isQueued = hasAsked && state != State.IN_FLIGHT;
        if (!hasAsked || (!isQueued && rewriting.isPresent())) {
          dueSince = Optional.empty(); // A plan that was admitted but not made keeps its age.
        }
        hasAsked = false;
        if (!isQueued) {
          leave();
          rewriting.ifPresent(
              own -> {
                bytes = own;
                hold(State.IN_FLIGHT);
              });
          dispatch();
        }
      }
    }

    /** Whether its turn has come, or others wait and its plan may no longer need an executor. */
    public boolean wantsVisit() {
      if (state == State.IDLE) {
        return false;
      }
      synchronized (PlanAdmission.this) {
        if (platform.isStale(lastDispatch, LOOK_INTERVAL)) {
          dispatch();
        }
        return state == State.ADMITTED
            || (state == State.IN_FLIGHT
                && !waiting.isEmpty()
                && platform.isStale(notedAt, LOOK_INTERVAL));
      }
    }

    /**
     * The rank is the logarithm of the aged need, less the ageing that all waiting plans share. So
     * it never changes, and the queue is not sorted again.
     */
    private void enqueue(Need need, Settings ofTable) {
      leave();
      notedAt = platform.now();
      dueSince = dueSince.or(() -> Optional.of(notedAt));
      double lateness =
          (double) Duration.between(start, dueSince.orElseThrow()).toMillis()
              / Math.max(1, settings.latest().get(LakeSettings.AGEING).toMillis());
      rank = Math.log(need.scoreFor(ofTable)) / Math.log(2) - lateness;
      bytes = need.bytes();
      if (waiting.isEmpty()) {
        contendedSince = notedAt;
      }
      state = State.WAITING;
      waiting.add(this);
      dispatch();
    }

    private void hold(State held) {
      state = held;
      notedAt = platform.now();
      holders.add(this);
    }

    private void leave() {
      waiting.remove(this);
      holders.remove(this);
      state = State.IDLE;
    }
  }
}
