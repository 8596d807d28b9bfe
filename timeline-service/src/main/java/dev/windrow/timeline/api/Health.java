package dev.windrow.timeline.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** From best to worst. */
public enum Health {
  @JsonProperty("ok")
  OK,
  @JsonProperty("warning")
  WARNING,
  /** The services cannot serve the table until this is mended. */
  @JsonProperty("problem")
  PROBLEM
}
