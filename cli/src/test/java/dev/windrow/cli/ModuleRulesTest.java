package dev.windrow.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaConstructorCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModuleRulesTest {

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("/testkit/"))
          .importPackages("dev.windrow");
  private static final ModuleRules RULES = new ModuleRules(ModuleRules.PROJECT, CLASSES);

  private static String[] packagesOf(Stream<String> modules) {
    return modules.map(module -> "dev.windrow." + module + "..").toArray(String[]::new);
  }

  @Test
  void everyModuleIsChecked() {
    assertThat(RULES.modulesWithClasses())
        .containsExactlyInAnyOrderElementsOf(
            ModuleRules.MODULES.stream()
                .filter(module -> Files.exists(ModuleRules.PROJECT.resolve(module + "/pom.xml")))
                .toList());
  }

  @Test
  void dependenciesPointDown() {
    RULES.dependenciesPointDown();
  }

  @Test
  void workersDoNotUseEachOther() {
    RULES.workersDoNotUseEachOther();
  }

  @Test
  void packagesFormNoCycle() {
    RULES.packagesFormNoCycle();
  }

  @Test
  void atMostFourFilesNameTableVersions() {
    RULES.fewFilesNameTableVersions();
  }

  @Test
  void versionNumbersAreOnlyPrintedOrStored() {
    RULES.versionNumbersAreOnlyPrintedOrStored();
  }

  @Test
  void plannerExecutorAndCommitterNameNoKindOfPlan() {
    RULES.pipelineNamesNoKindOfPlan();
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.hudi.., bridge",
    "org.apache.kafka.., events.kafka ingest server",
    "picocli.., cli"
  })
  void libraryStaysInItsModules(String library, String modules) {
    noClasses()
        .that()
        .resideOutsideOfPackages(packagesOf(Stream.of(modules.split(" ", -1))))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CLASSES);
  }

  /** Avro's shared model never forgets a schema, so a service would run out of heap. */
  @Test
  void everyAvroReaderHasAModelOfItsOwn() {
    noClasses()
        .should()
        .callConstructorWhere(
            DescribedPredicate.describe(
                "a reader on Avro's shared model",
                (JavaConstructorCall call) ->
                    call.getTargetOwner().getSimpleName().equals("GenericDatumReader")
                        && call.getTarget().getRawParameterTypes().stream()
                            .noneMatch(type -> type.getSimpleName().equals("GenericData"))))
        .check(CLASSES);
  }
}
