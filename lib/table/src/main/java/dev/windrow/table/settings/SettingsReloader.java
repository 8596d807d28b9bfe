package dev.windrow.table.settings;

import static java.util.stream.Collectors.joining;

import dev.windrow.table.WindrowException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes up changes to a service's files of settings. A change counts once two looks in a row have
 * found the same, since a file that is being saved may lack a lock or a retention for a moment.
 */
public final class SettingsReloader {
  public static final Duration INTERVAL = Duration.ofSeconds(2);
  private static final Logger LOG = LoggerFactory.getLogger(SettingsReloader.class);
  private static final int NAMED_KEYS = 20;

  private final Settings settings;
  private final SettingCatalog catalog;
  private final List<SettingSource> originals;
  private final Runnable onChange;
  private List<SettingSource> inForce;
  private List<SettingSource> lastSeen;
  private String lastFailure = "";

  /**
   * Creates a reloader, which does nothing until {@link #look}.
   *
   * @param sources the very ones that the settings were made from
   * @param onChange runs after each change
   */
  public SettingsReloader(
      Settings settings, List<SettingSource> sources, SettingCatalog catalog, Runnable onChange) {
    this.settings = settings;
    this.catalog = catalog;
    this.originals = sources.stream().filter(SettingSource::isFile).toList();
    this.onChange = onChange;
    this.inForce = originals;
    this.lastSeen = originals;
  }

  /** Reads the files again. If one is missing or wrong, the settings stay as they are. */
  public synchronized void look() {
    List<SettingSource> previous = lastSeen;
    try {
      lastSeen = inForce.stream().map(this::readAgain).toList();
      lastFailure = "";
    } catch (WindrowException wrong) {
      lastSeen = inForce;
      String failure = String.valueOf(wrong.getMessage());
      if (!failure.equals(lastFailure)) {
        LOG.error("The settings stay as they were. {}", failure);
      }
      lastFailure = failure;
      return;
    }
    if (lastSeen.equals(previous) && !lastSeen.equals(inForce)) {
      List<SettingSource> before = inForce;
      inForce = lastSeen;
      settings.update(originals, inForce);
      onChange.run();
      for (int file = 0; file < inForce.size(); file++) {
        report(before.get(file), inForce.get(file));
      }
    }
  }

  private SettingSource readAgain(SettingSource known) {
    Path file = Path.of(known.name());
    return SettingsFile.read(file).equals(known.texts()) ? known : catalog.source(file);
  }

  /** Names keys alone, since a value may be a secret. */
  private static void report(SettingSource before, SettingSource after) {
    List<String> changed =
        Stream.concat(before.texts().keySet().stream(), after.texts().keySet().stream())
            .filter(key -> !Objects.equals(before.texts().get(key), after.texts().get(key)))
            .distinct()
            .sorted()
            .toList();
    if (!changed.isEmpty()) {
      LOG.info(
          "Took up {}. Changed settings ({}): {}",
          after.name(),
          changed.size(),
          changed.stream().limit(NAMED_KEYS).collect(joining(", ")));
    }
    changed.stream()
        .filter(ProcessKeys::isReadAtTheStart)
        .forEach(key -> LOG.warn("The change to {} takes effect only at the next start.", key));
  }
}
