package dev.windrow.bench;

import static java.util.stream.Collectors.toMap;

import dev.windrow.bridge.HudiMetadataTable;
import dev.windrow.interop.S3Proxy;
import dev.windrow.interop.SeaweedFs;
import dev.windrow.table.Numbers;
import dev.windrow.table.Platform;
import dev.windrow.table.Table;
import dev.windrow.table.Tables;
import dev.windrow.table.settings.Settings;
import dev.windrow.table.settings.TableSettings;
import dev.windrow.table.storage.LocalStorage;
import dev.windrow.table.storage.ParallelRequests;
import dev.windrow.table.storage.Storage;
import dev.windrow.table.storage.StorageEntry;
import dev.windrow.table.storage.Storages;
import dev.windrow.table.view.FileSystemView;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The commands on the trips table in SeaweedFS, behind a proxy that counts and delays each request.
 */
record OnS3(Workshop shop, S3Proxy proxy) {
  private static final int DELAY_MILLIS = 25;
  private static final int RUNS = 3;
  private static final double MOST_SLOWDOWN = 2;
  private static final int MOST_MERGE_REQUESTS = 1_500;
  private static final int MOST_CLEAN_REQUESTS = 250;
  private static final Map<String, String> ONE_VERSION =
      Map.of(
          "hoodie.clean.policy",
          "KEEP_LATEST_FILE_VERSIONS",
          "hoodie.clean.fileversions.retained",
          "1");

  private record Run(Usage usage, int requests) {}

  static void run(Workshop shop) throws Exception {
    try (S3Proxy proxy = new S3Proxy()) {
      OnS3 s3 = new OnS3(shop, proxy);
      s3.mergeAndClean();
      s3.others();
    }
  }

  /** The two delays take turns, so that a machine that slows down affects both alike. */
  private void mergeAndClean() throws Exception {
    List<Run> prompt = new ArrayList<>();
    List<Run> delayed = new ArrayList<>();
    String table = "";
    for (int run = 0; run < 2 * RUNS; run++) {
      table = upload();
      boolean isDelayed = run % 2 == 1;
      (isDelayed ? delayed : prompt)
          .add(
              time(
                  table,
                  isDelayed ? DELAY_MILLIS : 0,
                  command(Work.MERGE.settings(), "cluster", table)));
      verify(table, Work.MERGE);
    }
    show("Merge", 0, median(prompt));
    Run merge = show("Merge", DELAY_MILLIS, median(delayed));
    Run clean = measure("Clean of its 256 inputs", table, command(ONE_VERSION, "clean", table));
    double slowdown = merge.usage.seconds() / median(prompt).usage.seconds();
    shop.report()
        .target(
            "Merge on S3, with the delay over without",
            Report.factor(slowdown),
            "at most " + Report.factor(MOST_SLOWDOWN),
            slowdown <= MOST_SLOWDOWN);
    judge("Merge on S3", merge, MOST_MERGE_REQUESTS);
    judge("Clean on S3", clean, MOST_CLEAN_REQUESTS);
  }

  private void others() throws Exception {
    String table = upload();
    measure("Doctor", table, command(Map.of(), "doctor", table));
    measure(
        "Read of one column",
        table,
        command(Map.of(), "read", table, "--columns", "fare", "--format", "csv"));
    measure(
        "Sort by rider in 512 MiB",
        table,
        Commands.withHeap("512m", command(Work.SORT.settings(), "cluster", table)));
    verify(table, Work.SORT);
  }

  private Run measure(String work, String table, ProcessBuilder command) {
    return show(work, DELAY_MILLIS, time(table, DELAY_MILLIS, command));
  }

  private Run show(String work, int delayMillis, Run run) {
    shop.report()
        .add(
            Report.Section.S3,
            work,
            delayMillis + " ms",
            Numbers.grouped(run.requests),
            Report.seconds(run.usage.seconds()),
            Report.size(run.usage.peakBytes()));
    return run;
  }

  private void judge(String work, Run run, int most) {
    shop.report()
        .target(
            work + ", requests",
            Numbers.grouped(run.requests),
            "at most " + Numbers.grouped(most),
            run.requests <= most);
  }

  private ProcessBuilder command(Map<String, String> settings, String... arguments) {
    Map<String, String> all = new TreeMap<>(settings);
    all.putAll(hadoop(proxy.hadoopSettings()));
    return Commands.windrow(Commands.withSettings(List.of(arguments), all));
  }

  /** The tests' parts are smaller than Windrow's own, which are what is measured here. */
  private static Map<String, String> hadoop(Map<String, String> settings) {
    return settings.entrySet().stream()
        .filter(setting -> !setting.getKey().equals("fs.s3a.multipart.size"))
        .collect(
            toMap(setting -> TableSettings.HADOOP_PREFIX + setting.getKey(), Map.Entry::getValue));
  }

  private Run time(String table, int delayMillis, ProcessBuilder command) {
    AtomicInteger requests = new AtomicInteger();
    List<Usage> usage = new ArrayList<>();
    proxy.during(
        table,
        (request, server) -> {
          requests.incrementAndGet();
          Platform.system().sleep(Duration.ofMillis(delayMillis));
          return Optional.of(server.get());
        },
        () -> {
          try {
            usage.add(Commands.time(command, shop.scratch("s3.log")));
          } catch (IOException | InterruptedException failure) {
            throw new IllegalStateException(failure);
          }
        });
    return new Run(usage.get(0), requests.get());
  }

  private String upload() throws Exception {
    String table = SeaweedFs.shared().newLocation();
    Storage disk = new LocalStorage(shop.fixture(Recipe.TRIPS).folder());
    copy(disk, bucket(table), disk.listTree("").stream().map(StorageEntry::name).toList());
    return table;
  }

  /** Checks a copy of the live files on disk. */
  private void verify(String table, Work work) throws Exception {
    Table stored =
        Tables.onRealStorage(
                Settings.of(hadoop(SeaweedFs.shared().hadoopSettings())), new HudiMetadataTable())
            .open(table);
    List<String> live =
        new FileSystemView(stored, stored.readTimeline())
            .latestSlices().stream().map(slice -> slice.asInput().basePath()).toList();
    try (Trial trial = shop.trial(Recipe.TRIPS)) {
      copy(
          bucket(table),
          new LocalStorage(trial.table()),
          live.stream().filter(path -> !Files.exists(trial.table().resolve(path))).toList());
      trial.verify(work, live.stream().map(trial.table()::resolve).toList());
    }
  }

  private static Storage bucket(String table) {
    return Storages.at(table, SeaweedFs.shared().hadoopSettings());
  }

  private static void copy(Storage from, Storage to, List<String> paths) {
    new ParallelRequests(2)
        .forEach(paths, path -> to.createIfAbsent(path, from.read(path).orElseThrow()));
  }

  private static Run median(List<Run> runs) {
    return runs.stream()
        .sorted(Comparator.comparingDouble(run -> run.usage.seconds()))
        .toList()
        .get(runs.size() / 2);
  }
}
