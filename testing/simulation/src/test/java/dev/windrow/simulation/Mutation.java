package dev.windrow.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;

/** Windrow with one check removed, as {@code mutations.txt} describes it. */
record Mutation(String name, List<Edit> edits) {
  private static final Path ROOT = Path.of(System.getProperty("windrow.root"));
  private static final List<String> MODULES =
      List.of(
          "lib/table",
          "lib/client",
          "lib/services",
          "committer",
          "executor-worker",
          "planner-worker");

  record Edit(String className, String find, String replacement) {
    Path file() {
      String path = "src/main/java/dev/windrow/" + className.replace('.', '/') + ".java";
      return MODULES.stream()
          .map(module -> ROOT.resolve(module).resolve(path))
          .filter(Files::exists)
          .findFirst()
          .orElseThrow();
    }

    Matcher matcher() throws IOException {
      String pattern =
          Pattern.compile("\\w+|\\S")
              .matcher(find)
              .results()
              .map(token -> Pattern.quote(token.group()))
              .collect(Collectors.joining("\\s*"));
      return Pattern.compile(pattern).matcher(Files.readString(file()));
    }
  }

  static List<Mutation> all() throws IOException {
    List<Mutation> mutations = new ArrayList<>();
    String text =
        Files.readString(ROOT.resolve("testing/simulation/src/test/resources/mutations.txt"));
    for (String entry : text.split("\n\n", -1)) {
      List<String> lines = entry.lines().filter(line -> !line.startsWith("#")).toList();
      List<Edit> edits = new ArrayList<>();
      for (int at = 1; at < lines.size(); at += 3) {
        edits.add(
            new Edit(
                lines.get(at).substring("in ".length()),
                lines.get(at + 1).substring(1),
                lines.get(at + 2).substring(1)));
      }
      if (!edits.isEmpty()) {
        mutations.add(new Mutation(lines.get(0), edits));
      }
    }
    return mutations;
  }

  /** Compiles the edited classes into a folder, and runs seeds or races on them until one fails. */
  Optional<Throwable> firstViolation(Path folder, long seeds)
      throws IOException, ReflectiveOperationException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                folder.toString()));
    for (Edit edit : edits) {
      Path source = folder.resolve(edit.file().getFileName());
      Files.writeString(
          source, edit.matcher().replaceFirst(Matcher.quoteReplacement(edit.replacement())));
      arguments.add(source.toString());
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .as("javac's status")
        .isZero();
    String kind = name.substring(0, Math.max(0, name.indexOf(':')));
    long first =
        switch (kind) {
          case "logs" -> World.FIRST_MERGE_ON_READ_SEED;
          case "rings" -> World.FIRST_RING_SEED;
          case "ingest" -> World.FIRST_INGEST_SEED;
          case "undo" -> World.FIRST_UNDO_SEED;
          default -> 1;
        };
    try {
      ClassLoader edited = new Overlay(folder);
      if (kind.equals("races")) {
        edited.loadClass(Race.class.getName()).getMethod("runAll").invoke(null);
      } else {
        edited
            .loadClass(Seeds.class.getName())
            .getMethod("run", long.class, long.class)
            .invoke(null, first, first + seeds - 1);
      }
      return Optional.empty();
    } catch (InvocationTargetException violation) {
      return Optional.of(violation.getCause());
    }
  }

  @Override
  public String toString() {
    return name;
  }

  /** Loads all of Windrow anew, from a folder where that has the class. */
  private static final class Overlay extends ClassLoader {
    private final Path folder;

    Overlay(Path folder) {
      super(Mutation.class.getClassLoader());
      this.folder = folder;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      if (!name.startsWith("dev.windrow.")) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      return loaded == null ? findClass(name) : loaded;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      String path = name.replace('.', '/') + ".class";
      Path edited = folder.resolve(path);
      try (InputStream in =
          Files.exists(edited)
              ? Files.newInputStream(edited)
              : getParent().getResourceAsStream(path)) {
        if (in == null) {
          throw new ClassNotFoundException(name);
        }
        byte[] bytes = in.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException unreadable) {
        throw new ClassNotFoundException(name, unreadable);
      }
    }
  }
}
