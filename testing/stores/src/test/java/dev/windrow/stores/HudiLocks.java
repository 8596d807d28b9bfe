package dev.windrow.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Throwables;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.config.LockConfiguration;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.lock.LockProvider;
import org.apache.hudi.common.util.ReflectionUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/**
 * Hudi's own lock providers. Those that need a class path of their own run behind a {@link
 * Dialogue}.
 */
public final class HudiLocks {
  private static final Map<Map<String, String>, LockProvider<?>> OPEN = new HashMap<>();

  private HudiLocks() {}

  public static void main(String[] arguments) {
    serve(Map.of());
  }

  /** Answers lines of "take" or "release" with the settings of a lock, and these other commands. */
  static void serve(Map<String, Supplier<Object>> others) {
    try {
      BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line; (line = commands.readLine()) != null; ) {
        System.out.println(
            others.containsKey(line) ? others.get(line).get() : answer(line.split(" ", -1)));
      }
    } catch (IOException | InterruptedException | RuntimeException | LinkageError failure) {
      System.err.println(Throwables.getStackTraceAsString(failure));
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private static boolean answer(String[] words) throws InterruptedException {
    Map<String, String> settings =
        Stream.of(words)
            .skip(1)
            .map(word -> word.split("=", 2))
            .collect(toMap(pair -> pair[0], pair -> pair[1]));
    LockProvider<?> lock = OPEN.computeIfAbsent(settings, first -> of("/bare", settings));
    if (words[0].equals("take")) {
      return lock.tryLock(1, TimeUnit.MINUTES);
    }
    lock.unlock();
    return true;
  }

  /** Made as a Hudi writer makes it, with the defaults that a writer's configuration infers. */
  static LockProvider<?> of(String path, Map<String, String> settings) {
    HoodieWriteConfig writer =
        HoodieWriteConfig.newBuilder()
            .withEngineType(EngineType.JAVA)
            .withPath(path)
            .forTable("bare")
            .withProps(settings)
            .build();
    return (LockProvider<?>)
        ReflectionUtils.loadClass(
            writer.getLockProviderClass(),
            new Class<?>[] {LockConfiguration.class, StorageConfiguration.class},
            new LockConfiguration(writer.getProps()),
            new HadoopStorageConfiguration(new Configuration()));
  }
}
