package dev.fenceline.local.architecture;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

class DependencyDirectionTest {
    private static final String ENGINE = "dev.fenceline.engine";
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes")
                    && !location.contains("-tests.jar")
                    && !location.contains("/test/"))
            .importPackages("dev.fenceline");

    /** A package may use those on the lines below its own. */
    private static final List<List<String>> TOP_DOWN = List.of(
            List.of("local..", "aws.."),
            List.of("service"),
            List.of("service.api.."),
            List.of("service.pipeline.."),
            List.of("service.delivery..", "service.share.."),
            List.of("service.subscriptions.."),
            List.of("service.visits.."),
            List.of("service.assets.."),
            List.of("service.tracks.."),
            List.of("service.feed.."),
            List.of("service.history.."),
            List.of("service.keys.."),
            List.of("service.audit.."),
            List.of("service.timeline.."),
            List.of("service.catalogue..", "service.profiles.."),
            List.of("service.stores..", "service.codec..", "service.settings.."),
            List.of("service.port.."),
            List.of("formats.."),
            List.of("engine.corrections.."),
            List.of("engine.rules.."),
            List.of("engine.journeys.."),
            List.of("engine.state.."),
            List.of("engine.index.."),
            List.of("engine.geometry.."));

    @Test
    void importsPointDownTheLayout() {
        for (int layer = 1; layer < TOP_DOWN.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(TOP_DOWN.subList(layer, layer + 1)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(TOP_DOWN.subList(0, layer)))
                    .check(MAIN);
        }
    }

    @Test
    void everyPackageHasItsPlaceInTheLayout() {
        classes()
                .should()
                .resideInAnyPackage(packages(TOP_DOWN))
                .orShould()
                .resideInAPackage(ENGINE)
                .check(MAIN);
    }

    /** The engine's root is its public face, which its other packages both serve and use. */
    @Test
    void noTwoPackagesAreInACycle() {
        slices().matching("dev.fenceline.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(resideInAPackage(ENGINE), resideInAPackage(ENGINE + ".."))
                .check(MAIN);
    }

    @Test
    void theEngineUsesOnlyGeometryAndPlainJava() {
        classes()
                .that()
                .resideInAPackage(ENGINE + "..")
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage(
                                ENGINE + "..",
                                "org.locationtech.jts..",
                                "net.sf.geographiclib..",
                                "org.jspecify..",
                                "java.lang..",
                                "java.util..",
                                "java.time..",
                                "java.nio",
                                "java.nio.charset",
                                "")
                        .or(nameMatching("java\\.io\\.((Data|ByteArray)(In|Out)putStream|.*IOException)")))
                .check(MAIN);
        noClasses()
                .that()
                .resideInAPackage(ENGINE + "..")
                .should()
                .callMethodWhere(target(nameMatching("currentTimeMillis|nanoTime|now|systemDefault")))
                .check(MAIN);
    }

    /** SQLite can only open a file, so a GeoPackage is read from a scratch copy. */
    @Test
    void formatsReadStreamsAndKnowNoPath() {
        noClasses()
                .that()
                .resideInAPackage("dev.fenceline.formats..")
                .and()
                .haveNameNotMatching(".*\\.GeoPackage.*")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.nio.file..", "java.sql..", "picocli..")
                .check(MAIN);
    }

    @Test
    void theServiceKnowsNoAdapter() {
        noClasses()
                .that()
                .resideInAPackage("dev.fenceline.service..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("software.amazon..", "com.amazonaws..", "java.sql..", "org.eclipse.jetty..")
                .check(MAIN);
    }

    @Test
    void theTwoSetsOfAdaptersMeetOnlyWhereACommandOpensAStack() {
        noClasses()
                .that()
                .resideInAPackage("dev.fenceline.aws..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.fenceline.local..")
                .check(MAIN);
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.fenceline.aws..", "dev.fenceline.local.stack..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.fenceline.aws..", "software.amazon..")
                .check(MAIN);
    }

    private static String[] packages(List<List<String>> layers) {
        return layers.stream()
                .flatMap(List::stream)
                .map(name -> "dev.fenceline." + name)
                .toArray(String[]::new);
    }
}
