package dev.windrow.embedded;

/** The four services. */
public enum Role {
  TIMELINE_SERVICE,
  PLANNER,
  EXECUTOR,
  COMMITTER
}
