package dev.windrow.client.input;

import java.util.HashMap;
import java.util.Map;

/** How each column of one input spells its dates and numbers. */
final class Spellings {
  private final Spelling file;
  private final Map<String, Spelling> columns = new HashMap<>();

  Spellings(InputSettings settings, boolean suggestsDecimalComma) {
    this.file = Spelling.ofFile(settings, suggestsDecimalComma);
  }

  Spelling of(String path) {
    return columns.computeIfAbsent(path, first -> file.newColumn());
  }
}
