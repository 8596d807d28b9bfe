package dev.windrow.client.filter;

import dev.windrow.table.codec.MalformedException;
import java.util.List;
import java.util.function.Consumer;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.parser.TokenMgrException;

/** The words of SQL text, as the parser's own lexer finds them. */
final class SqlText {
  static final int MAX_NESTING = 32;

  private SqlText() {}

  /** A parser that never tries the slow readings of odd statements. */
  static CCJSqlParser parser(String sql) {
    return CCJSqlParserUtil.newParser(sql).withAllowComplexParsing(false);
  }

  /**
   * Hands over each token, and throws {@link MalformedException} where no further one can be read.
   */
  static void split(String text, Consumer<Token> action) {
    try {
      CCJSqlParser lexer = parser(text + "\n");
      for (Token token = lexer.getNextToken();
          token.kind != CCJSqlParserConstants.EOF;
          token = lexer.getNextToken()) {
        // The lexer also reports blank lines as the end of a statement.
        if (!token.image.isBlank()) {
          action.accept(token);
        }
      }
    } catch (TokenMgrException wrong) {
      throw new MalformedException("a quote is not closed, or a character is not SQL", wrong);
    }
  }

  static boolean isSemicolon(Token token) {
    return token.image.equals(";");
  }

  static void requireShallow(List<Token> tokens) {
    int depth = 0;
    for (Token token : tokens) {
      depth += token.image.equals("(") ? 1 : token.image.equals(")") ? -1 : 0;
      if (depth > MAX_NESTING) {
        throw new MalformedException(
            "its parentheses nest deeper than %d levels".formatted(MAX_NESTING));
      }
    }
  }

  /** The statement without its comments and line breaks. */
  static String textOf(List<Token> tokens) {
    StringBuilder text = new StringBuilder();
    Token last = null;
    for (Token token : tokens) {
      boolean isApart =
          last != null
              && (token.beginLine != last.endLine || token.beginColumn > last.endColumn + 1);
      text.append(isApart ? " " : "").append(token.image);
      last = token;
    }
    return text.toString();
  }
}
