package dev.windrow.embedded;

import dev.windrow.client.TableServices;
import dev.windrow.committer.Cancellation;
import dev.windrow.committer.Committer;
import dev.windrow.table.Table;
import dev.windrow.table.TableSettings;
import dev.windrow.table.timeline.InstantTime;
import dev.windrow.table.transaction.Transaction;

/** The table services as a writer runs them itself. */
public final class InlineServices implements TableServices {

  @Override
  public void cancel(Table table, InstantTime plan) {
    new Cancellation(table, plan, false).run(table.settings().get(TableSettings.LOCK_WAIT));
    new Committer(table, Transaction.BRIEF_WAIT).clearUp(messages -> {});
  }
}
