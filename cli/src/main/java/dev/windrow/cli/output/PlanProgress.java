package dev.windrow.cli.output;

import dev.windrow.events.Message;
import dev.windrow.events.PlanMessage.PlanEnded;
import dev.windrow.events.PlanMessage.PlanScheduled;
import dev.windrow.events.ResultMessage.GroupFinished;
import dev.windrow.events.ResultMessage.GroupProgress;
import dev.windrow.events.RewriteTask;
import dev.windrow.table.Numbers;
import dev.windrow.table.timeline.InstantTime;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/**
 * Shows how far each plan has come, from the messages that the services send: a bar on a terminal,
 * and otherwise a line for each group. Thread-safe.
 */
public final class PlanProgress implements Consumer<Message>, AutoCloseable {
  private static final int KIB = 1024;

  private final PrintWriter err;

  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
  private final boolean isTerminal = System.console() != null;

  private final Map<String, Plan> plans = new HashMap<>();

  /** Progress counts input bytes, which are known before any group has been opened. */
  private static final class Plan {
    private final int groups;
    private final Optional<ProgressBar> bar;
    private final Map<Integer, Long> bytes = new HashMap<>();
    private final Map<Integer, Long> bytesDone = new HashMap<>();
    private int finished;

    Plan(int groups, Optional<ProgressBar> bar) {
      this.groups = groups;
      this.bar = bar;
    }

    void advance(int group, double share) {
      long done = Math.round(share * bytes.getOrDefault(group, 0L));
      long step = done - bytesDone.getOrDefault(group, 0L);
      bytesDone.put(group, done);
      bar.ifPresent(shown -> shown.stepBy(step));
    }
  }

  public PlanProgress(PrintWriter err) {
    this.err = err;
  }

  @Override
  public synchronized void accept(Message message) {
    if (message instanceof PlanScheduled scheduled) {
      start(scheduled);
    } else if (message instanceof RewriteTask task) {
      find(task.table(), task.plan()).ifPresent(plan -> plan.bytes.put(task.group(), task.bytes()));
    } else if (message instanceof GroupProgress progress) {
      double share = (double) progress.rowsDone() / Math.max(1, progress.rowsTotal());
      find(progress.table(), progress.plan())
          .ifPresent(plan -> plan.advance(progress.group(), share));
    } else if (message instanceof GroupFinished finished) {
      find(finished.table(), finished.plan()).ifPresent(plan -> finish(plan, finished));
    } else if (message instanceof PlanEnded ended) {
      find(ended.table(), ended.plan()).flatMap(plan -> plan.bar).ifPresent(ProgressBar::close);
      plans.remove(ended.table() + ended.plan());
    }
  }

  private void start(PlanScheduled plan) {
    err.printf(
        "Plan %s: %s, %s, in %s%n",
        plan.plan(),
        Numbers.count(plan.inputFiles(), "file"),
        DisplayText.size(plan.inputBytes()),
        Numbers.count(plan.groups(), "group"));
    plans.put(
        plan.table() + plan.plan(),
        new Plan(plan.groups(), isTerminal ? Optional.of(bar(plan)) : Optional.empty()));
  }

  private static ProgressBar bar(PlanScheduled plan) {
    boolean isLarge = plan.inputBytes() >= 10L * KIB * KIB;
    return new ProgressBarBuilder()
        .setTaskName("Rewriting")
        .setInitialMax(plan.inputBytes())
        .setUnit(isLarge ? " MiB" : " KiB", isLarge ? KIB * KIB : KIB)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(200)
        .setMaxRenderedLength(80)
        .build();
  }

  private void finish(Plan plan, GroupFinished group) {
    plan.advance(group.group(), 1);
    plan.finished++;
    if (plan.bar.isEmpty()) {
      err.printf(
          "  %d of %d: %s in %s, %s%n",
          plan.finished,
          plan.groups,
          Numbers.count(group.rows(), "row"),
          Numbers.count(group.files(), "file"),
          DisplayText.size(group.bytes()));
    }
  }

  private Optional<Plan> find(String table, InstantTime plan) {
    return Optional.ofNullable(plans.get(table + plan));
  }

  @Override
  public synchronized void close() {
    plans.values().forEach(plan -> plan.bar.ifPresent(ProgressBar::close));
  }
}
