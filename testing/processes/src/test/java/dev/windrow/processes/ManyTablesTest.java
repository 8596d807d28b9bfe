package dev.windrow.processes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windrow.events.MessageCodec;
import dev.windrow.events.PlanMessage;
import dev.windrow.events.Topic;
import dev.windrow.processes.ScriptedRewrite.Cue;
import dev.windrow.table.TableProperties;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManyTablesTest {
  @TempDir Path folder;

  @Test
  @Tag("thorough")
  void oneDeploymentServesTwoHundredTablesOfWhichOneIsCorrupt() throws Exception {
    try (Deployment deployment =
        new Deployment(folder, "many")
            .unset("windrow.lease")
            .unset("windrow.timeline.poll.interval")) {
      List<Sample> samples =
          IntStream.range(0, 200)
              .parallel()
              .mapToObj(index -> deployment.sample("t" + index).makeDue())
              .toList();
      Sample corrupt = samples.get(0);
      for (String file : corrupt.table().files()) {
        if (file.endsWith(".commit") || file.endsWith(".parquet")) {
          Files.writeString(corrupt.root().resolve(file), "corrupt");
        }
      }
      List<String> files = corrupt.table().files();

      long start = System.nanoTime();
      Running services = deployment.run(SharedBroker.address(), samples.toArray(Sample[]::new));

      samples.subList(1, 200).forEach(Sample::awaitClustered);
      System.out.printf("199 tables converged in %.1f s.%n", (System.nanoTime() - start) / 1e9);
      services.assertStopsCleanly();
      assertThat(services.log().lines().filter(line -> line.contains("ERROR")))
          .isNotEmpty()
          .allMatch(line -> line.contains("/t0/"));
      assertThat(corrupt.table().files()).isEqualTo(files);
    }
  }

  @Test
  void tablesThatHangInEveryServiceHoldUpNoOtherNorTheStop() throws Exception {
    try (Deployment deployment =
            new Deployment(folder, "hanging")
                .set("windrow.hang.after", "2s")
                .set("windrow.topic.partitions", "1");
        Topics topics = new Topics(SharedBroker.address(), deployment)) {
      List<Sample> samples = new ArrayList<>();
      List<byte[]> prompts = new ArrayList<>();
      for (int index = 0; index < 10; index++) {
        Sample silent = deployment.sample("silent" + index);
        prompts.add(
            MessageCodec.encode(new PlanMessage.TableWatched(silent.table().location(), 0)));
        Deployment.replaceByPipe(silent.root().resolve(TableProperties.PATH));
        samples.add(silent);
      }
      Sample stuck = deployment.sample("stuck").cue(Cue.HANGING).makeDue();
      Sample good = deployment.sample("z-good");
      samples.addAll(List.of(stuck, good));
      Running services = deployment.run(SharedBroker.address(), samples.toArray(Sample[]::new));
      stuck.awaitAttempt();
      topics.produce(Topic.PLANS, prompts);
      for (String service : List.of("timeline-service", "planner", "executor", "committer")) {
        services.awaitLog("The " + service + " has made no progress");
      }

      good.makeDue().awaitClustered();

      topics.awaitPublished(good);
      services.assertStopsCleanly();
    }
  }

  @Test
  void runUntilIdleEndsWithStatusOneBesideAHangingTable() throws Exception {
    try (Deployment deployment = new Deployment(folder, "idle").set("windrow.hang.after", "3s")) {
      Sample silent = deployment.sample("silent");
      Deployment.replaceByPipe(silent.root().resolve(TableProperties.PATH));
      Sample good = deployment.sample("good").makeDue();

      Running run =
          deployment.start(
              "run",
              "--until-idle",
              "--kafka",
              SharedBroker.address(),
              "--table",
              silent.root(),
              good.root());

      assertThat(run.assertExitsWith(1)).contains("silent has not answered for 3 s");
      good.awaitClustered();
    }
  }
}
