package dev.windrow.client.filter;

import dev.windrow.rewrite.schema.FileSchema;
import dev.windrow.table.Numbers;
import dev.windrow.table.codec.MalformedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.Token;

/** Reads the filter of a query, which is one condition of SQL. */
public final class FilterParser {
  private static final int MAX_CHARACTERS = 500_000;
  private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");

  /** The only words that cannot be a column's name without backticks. */
  private static final Set<String> RESERVED =
      Set.of("and", "or", "not", "in", "between", "is", "null", "true", "false", "like", "ilike");

  private final List<Token> tokens = new ArrayList<>();

  private FilterParser() {}

  /** Throws {@link FilterException} unless rows of the schema can be tested by all of the text. */
  public static Filter parse(String text, FileSchema schema) {
    try {
      return FilterTranslator.exact(new FilterParser().condition(text), schema);
    } catch (MalformedException | UnsupportedFilterException wrong) {
      throw new FilterException(String.valueOf(wrong.getMessage()), wrong);
    } catch (StackOverflowError tooDeep) {
      throw new FilterException("its operators nest too deeply", tooDeep);
    }
  }

  private Expression condition(String text) {
    if (text.length() > MAX_CHARACTERS) {
      throw new MalformedException(
          "it is longer than the limit of %s"
              .formatted(Numbers.count(MAX_CHARACTERS, "character")));
    }
    try {
      SqlText.split(text.replaceFirst("^\uFEFF", ""), this::add);
    } catch (MalformedException wrong) {
      throw new MalformedException(
          wrong.getMessage() + (tokens.isEmpty() ? "" : ", after " + placeOf(tokens.size() - 1)),
          wrong);
    }
    if (!tokens.isEmpty() && SqlText.isSemicolon(tokens.get(tokens.size() - 1))) {
      tokens.remove(tokens.size() - 1);
    }
    if (tokens.isEmpty()) {
      throw new MalformedException("it is empty");
    }
    SqlText.requireShallow(tokens);
    // The parser reserves hundreds of words that Spark allows as names, such as order and end.
    IntStream.range(0, tokens.size())
        .filter(this::isName)
        .boxed()
        .toList()
        .forEach(name -> tokens.get(name).image = "`" + tokens.get(name).image + "`");
    CCJSqlParser parser = SqlText.parser(SqlText.textOf(tokens));
    Token start = parser.token;
    try {
      Expression condition = parser.Expression();
      if (parser.getToken(1).kind != CCJSqlParserConstants.EOF) {
        throw new MalformedException(faultAfter(start, parser.token));
      }
      return condition;
    } catch (ParseException wrong) {
      throw new MalformedException(faultAfter(start, parser.token), wrong);
    }
  }

  /** The lexer takes Spark's == for two signs. */
  private void add(Token token) {
    int last = tokens.size() - 1;
    if (!token.image.equals("=")
        || !wordAt(last).equals("=")
        || tokens.get(last).beginColumn + 1 != token.beginColumn) {
      tokens.add(token);
    }
  }

  private boolean isName(int at) {
    return WORD.matcher(wordAt(at)).matches()
        && !RESERVED.contains(wordAt(at))
        && switch (wordAt(at)) {
          case "date", "timestamp" ->
              !wordAt(at + 1).startsWith("'") && !wordAt(at - 1).equals("as");
          case "escape" -> !wordAt(at + 1).startsWith("'");
          case "cast" -> !wordAt(at + 1).equals("(");
          case "as" -> !wordAt(at - 1).startsWith("'");
          case "distinct" -> !wordAt(at + 1).equals("from");
          case "from" -> !wordAt(at - 1).equals("distinct");
          default -> true;
        };
  }

  private String wordAt(int at) {
    return at < 0 || at >= tokens.size() ? "" : tokens.get(at).image.toLowerCase(Locale.ROOT);
  }

  /** Names the token that follows the last one which the parser took. */
  private String faultAfter(Token start, Token last) {
    int taken =
        (int) Stream.iterate(start, token -> !token.equals(last), token -> token.next).count();
    return taken < tokens.size()
        ? "it is not valid SQL from %s on".formatted(placeOf(taken))
        : "it ends too early, after " + placeOf(tokens.size() - 1);
  }

  private String placeOf(int at) {
    Token token = tokens.get(at);
    return "\"%.40s\" at %scolumn %d"
        .formatted(
            token.image.replace("`", ""),
            token.beginLine > 1 ? "line " + token.beginLine + ", " : "",
            token.beginColumn);
  }
}
