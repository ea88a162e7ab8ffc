package io.factwatch;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> ORDER = List.of(
            "common",
            "baseline",
            "config",
            "delta",
            "grain",
            "measure",
            "check",
            "diagnosis",
            "profile",
            "store",
            "job",
            "generate",
            "report",
            "demo",
            "engine",
            "cli");
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ORDER.stream().map(name -> "io.factwatch." + name).toList());

    @Test
    void packagesDependOneWay() {
        for (int index = 0; index < ORDER.size() - 1; index++) {
            String[] later = ORDER.stream()
                    .skip(index + 1L)
                    .map(name -> "io.factwatch." + name)
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage("io.factwatch." + ORDER.get(index))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(later)
                    .check(PRODUCT);
        }
    }

    @Test
    void everyPackageHasItsPlace() throws IOException {
        try (Stream<Path> folders = Files.list(Path.of("src/main/java/io/factwatch"))) {
            assertThat(folders.map(folder -> folder.getFileName().toString()))
                    .containsExactlyInAnyOrderElementsOf(ORDER);
        }
    }

    @Test
    void baselinesNeedNoSpark() {
        noClasses()
                .that()
                .resideInAPackage("io.factwatch.baseline")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.spark..")
                .check(PRODUCT);
    }

    @Test
    void nothingTiesTheJarToOneScalaOrOneDelta() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.factwatch.engine")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("scala..", "io.delta..", "org.apache.spark.sql.delta..")
                .check(PRODUCT);
    }

    @Test
    void scalaTestIsNotOnTheClassPath() {
        assertThatThrownBy(() -> Class.forName("org.scalatest.Suite")).isInstanceOf(ClassNotFoundException.class);
    }
}
