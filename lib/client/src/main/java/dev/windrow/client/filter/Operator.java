package dev.windrow.client.filter;

import java.util.Optional;

/** SQL's comparisons. */
public enum Operator {
  EQUAL,
  UNEQUAL,
  LESS,
  AT_MOST,
  GREATER,
  AT_LEAST;

  static Optional<Operator> of(String symbol) {
    return Optional.ofNullable(
        switch (symbol) {
          case "=", "==" -> EQUAL;
          case "<>", "!=" -> UNEQUAL;
          case "<" -> LESS;
          case "<=" -> AT_MOST;
          case ">" -> GREATER;
          case ">=" -> AT_LEAST;
          default -> null;
        });
  }

  /** Whether it holds between two values, given the sign of the first minus the second. */
  boolean holds(int order) {
    return switch (this) {
      case EQUAL -> order == 0;
      case UNEQUAL -> order != 0;
      case LESS -> order < 0;
      case AT_MOST -> order <= 0;
      case GREATER -> order > 0;
      case AT_LEAST -> order >= 0;
    };
  }

  Operator negated() {
    return switch (this) {
      case EQUAL -> UNEQUAL;
      case UNEQUAL -> EQUAL;
      case LESS -> AT_LEAST;
      case AT_MOST -> GREATER;
      case GREATER -> AT_MOST;
      case AT_LEAST -> LESS;
    };
  }

  /** The same comparison with its sides exchanged. */
  Operator mirrored() {
    return switch (this) {
      case EQUAL, UNEQUAL -> this;
      case LESS -> GREATER;
      case AT_MOST -> AT_LEAST;
      case GREATER -> LESS;
      case AT_LEAST -> AT_MOST;
    };
  }
}
