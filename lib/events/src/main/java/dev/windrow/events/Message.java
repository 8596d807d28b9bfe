package dev.windrow.events;

/** Anything on one of Windrow's topics. It may come twice, late, out of order or never. */
public sealed interface Message permits TableMessage, DeadLetter {
  Topic destination();

  String key();
}
