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

  /**
   * The lexer may take a backslash before a quote for an escape, even when told not to. So it gets
   * this noncharacter of Unicode instead.
   */
  private static final String HIDDEN_BACKSLASH = "\uFDD0'";

  private SqlText() {}

  /** A parser that never tries the slow readings of odd statements. */
  static CCJSqlParser parser(String sql) {
    if (sql.contains(HIDDEN_BACKSLASH)) {
      throw new MalformedException("it has the noncharacter U+FDD0 before a quote");
    }
    return CCJSqlParserUtil.newParser(sql.replace("\\'", HIDDEN_BACKSLASH))
        .withAllowComplexParsing(false);
  }

  /** A token or an expression from a {@link #parser}, as it was written. */
  static String original(Object parsed) {
    return parsed.toString().replace(HIDDEN_BACKSLASH, "\\'");
  }

  /**
   * Hands over each token, and throws {@link MalformedException} where no further one can be read.
   */
  static void split(String text, Consumer<Token> action) {
    try {
      CCJSqlParser lexer = parser(text + "\n");
      for (Token token = next(lexer);
          token.kind != CCJSqlParserConstants.EOF;
          token = next(lexer)) {
        // The lexer also reports blank lines as the end of a statement.
        if (!token.image.isBlank()) {
          action.accept(token);
        }
      }
    } catch (TokenMgrException wrong) {
      throw new MalformedException("a quote is not closed, or a character is not SQL", wrong);
    }
  }

  /** The lexer takes // for a comment, which would silently cut the rest of a line off. */
  private static Token next(CCJSqlParser lexer) {
    Token token = lexer.getNextToken();
    for (Token comment = token.specialToken; comment != null; comment = comment.specialToken) {
      if (comment.image.startsWith("//")) {
        throw new MalformedException("// is not SQL, and a comment starts with --");
      }
    }
    token.image = original(token);
    return token;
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
