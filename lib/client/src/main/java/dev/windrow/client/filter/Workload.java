package dev.windrow.client.filter;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.rewrite.schema.LeafColumn;
import dev.windrow.table.Numbers;
import dev.windrow.table.WindrowException;
import dev.windrow.table.codec.MalformedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.statement.select.PlainSelect;

/**
 * The filters of a file of SQL. Each is a condition, or a query whose WHERE is taken. Semicolons
 * end them if the file has any, and otherwise each line is one.
 */
public record Workload(List<Entry> entries) {
  public static final int MAX_BYTES = 1 << 20;
  private static final int MAX_FILTERS = 1000;

  /** A filter, with its text on one line and the line of the file on which it starts. */
  public record Entry(int line, String text, Filter filter) {}

  /** Throws if a filter does not parse or does not fit the schema, naming the file and the line. */
  public static Workload parse(String name, String text, FileSchema schema) {
    List<List<Token>> statements = statements(tokens(name, text));
    if (statements.isEmpty() || statements.size() > MAX_FILTERS) {
      throw new WindrowException(
          "%s has %s, but needs from 1 to %,d, such as fare > 100."
              .formatted(name, Numbers.count(statements.size(), "filter"), MAX_FILTERS));
    }
    List<Entry> entries = new ArrayList<>();
    for (List<Token> tokens : statements) {
      int line = tokens.get(0).beginLine;
      try {
        SqlText.requireShallow(tokens);
        String sql = SqlText.textOf(tokens);
        entries.add(
            new Entry(
                line,
                sql,
                condition(sql, tokens.get(0))
                    .map(where -> FilterTranslator.forRanges(where, schema))
                    .orElse(Filter.any())));
      } catch (MalformedException wrong) {
        throw new WindrowException(
            "%s, line %d: %s.".formatted(name, line, wrong.getMessage()), wrong);
      }
    }
    return new Workload(List.copyOf(entries));
  }

  /** The columns that statistics can judge, those that most filters name first. */
  public List<LeafColumn> columns() {
    Map<LeafColumn, Long> uses =
        entries.stream()
            .flatMap(entry -> entry.filter().columns().distinct())
            .collect(groupingBy(leaf -> leaf, LinkedHashMap::new, counting()));
    return uses.entrySet().stream()
        .sorted(Comparator.comparingLong(use -> -use.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static List<Token> tokens(String name, String text) {
    List<Token> tokens = new ArrayList<>();
    try {
      SqlText.split(text, tokens::add);
      return tokens;
    } catch (MalformedException wrong) {
      throw new WindrowException(
          "%s, line %d: %s."
              .formatted(
                  name,
                  tokens.isEmpty() ? 1 : tokens.get(tokens.size() - 1).endLine,
                  wrong.getMessage()),
          wrong);
    }
  }

  private static List<List<Token>> statements(List<Token> tokens) {
    boolean hasSemicolons = tokens.stream().anyMatch(SqlText::isSemicolon);
    List<List<Token>> statements = new ArrayList<>();
    Token last = null;
    for (Token token : tokens) {
      if (last == null
          || (hasSemicolons ? SqlText.isSemicolon(last) : token.beginLine > last.endLine)) {
        statements.add(new ArrayList<>());
      }
      if (!SqlText.isSemicolon(token)) {
        statements.get(statements.size() - 1).add(token);
      }
      last = token;
    }
    statements.removeIf(List::isEmpty);
    return statements;
  }

  /** Empty for a query without a WHERE. */
  private static Optional<Expression> condition(String sql, Token first) {
    String start =
        switch (first.kind) {
          case CCJSqlParserConstants.K_SELECT -> "";
          case CCJSqlParserConstants.K_WHERE -> "select * from t ";
          default -> "select * from t where ";
        };
    try {
      if (SqlText.parser(start + sql).Statement() instanceof PlainSelect query) {
        return Optional.ofNullable(query.getWhere());
      }
      throw new MalformedException("it is neither a condition nor one plain SELECT");
    } catch (ParseException wrong) {
      String word =
          Optional.ofNullable(wrong.currentToken)
              .map(token -> token.next)
              .map(token -> token.image)
              .orElse("");
      throw new MalformedException(
          "it is not valid SQL at " + (word.isBlank() ? "its end" : "'" + word + "'"), wrong);
    }
  }
}
