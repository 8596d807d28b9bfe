package dev.windrow.bridge;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.apache.avro.util.ClassSecurityValidator;
import org.apache.hudi.metadata.HoodieMetadataPayload;

/** Sets up, once, what Hudi's library needs from the JVM. */
final class HudiRuntime {
  private static boolean prepared;

  private HudiRuntime() {}

  static synchronized void prepare() {
    if (!prepared) {
      trustAvroModel();
      startObjectSizerQuietly();
      internMetadataSchema();
      prepared = true;
    }
  }

  /** Avro refuses to instantiate generated classes that it was not told about. */
  private static void trustAvroModel() {
    ClassSecurityValidator.setGlobal(
        ClassSecurityValidator.composite(
            ClassSecurityValidator.getGlobal(),
            type -> type.getName().startsWith("org.apache.hudi.avro.model.")));
  }

  /**
   * Hudi's payload class knows its schema by identity, and caches it as it loads. If a rollback or
   * a compaction caches an equal copy first, every later update in this JVM fails.
   */
  private static void internMetadataSchema() {
    try {
      MethodHandles.lookup().ensureInitialized(HoodieMetadataPayload.class);
    } catch (IllegalAccessException failure) {
      throw new LinkageError("Hudi's payload class is not public", failure);
    }
  }

  /**
   * Hudi sizes records with JOL. Left to start itself, JOL tries twice to attach to the JVM, prints
   * a warning to standard output each time, and then settles for what is installed here.
   */
  private static void startObjectSizerQuietly() {
    try {
      Class<?> holder = Class.forName("org.openjdk.jol.vm.VM");
      Method findUnsafe = holder.getDeclaredMethod("tryUnsafe");
      findUnsafe.setAccessible(true);
      Constructor<?> withoutAgents =
          Class.forName("org.openjdk.jol.vm.HotspotUnsafe")
              .getDeclaredConstructor(
                  findUnsafe.getReturnType(), java.lang.instrument.Instrumentation.class);
      withoutAgents.setAccessible(true);
      Field instance = holder.getDeclaredField("INSTANCE");
      instance.setAccessible(true);
      instance.set(null, withoutAgents.newInstance(findUnsafe.invoke(null), null));
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("JOL is not the release that Hudi brings", failure);
    }
  }
}
