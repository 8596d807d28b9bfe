package dev.windrow.events;

/** A message about one table. */
public sealed interface TableMessage extends Message
    permits TimelineMessage, PlanMessage, RewriteTask, ResultMessage {
  String table();

  @Override
  default String key() {
    return table();
  }
}
