package dev.windrow.table;

import dev.windrow.table.settings.SettingException;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;

/** Finds plug-ins by name among those that {@link ServiceLoader} knows. */
public final class Strategies {
  /** A plug-in that settings and plans refer to by name. */
  public interface Named {
    String name();
  }

  private Strategies() {}

  /**
   * The plug-in of this name, or an error that lists the others.
   *
   * @param kind what to call it in a message, such as "plan strategy"
   */
  public static <T extends Named> T find(Class<T> type, String kind, String name) {
    Map<String, T> known = new TreeMap<>();
    ServiceLoader.load(type, type.getClassLoader())
        .forEach(strategy -> known.putIfAbsent(strategy.name(), strategy));
    T found = known.get(name);
    if (found == null) {
      throw new SettingException(
          "There is no %s '%s' on the class path. These are: %s."
              .formatted(kind, name, String.join(", ", known.keySet())));
    }
    return found;
  }
}
