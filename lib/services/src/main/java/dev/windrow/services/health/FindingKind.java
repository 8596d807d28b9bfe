package dev.windrow.services.health;

import java.util.Locale;

/** What a finding is about. Findings of one level are listed in this order. */
public enum FindingKind {
  GONE("table"),
  UNREADABLE("table"),
  UNFINISHED_UNDO("pending"),
  MISSING_FILE("files"),
  DAMAGED_FILE("files"),
  REFUSAL("support"),
  FAILED_WRITE("pending"),
  STUCK_PLAN("pending"),
  FAILED_PLAN("plans"),
  /** Only a running service knows this. */
  UNPUBLISHED("events"),
  SKIPPED_FILE("files"),
  INGESTION("ingestion"),
  UNSERVED("served"),
  SMALL_FILES("files"),
  LOG_BACKLOG("logs"),
  DEPTH("layout");

  private final String topic;

  FindingKind(String topic) {
    this.topic = topic;
  }

  /** The name in JSON and in meters, such as {@code small-files}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The topic under which {@code windrow doctor} lists it. */
  public String topic() {
    return topic;
  }
}
