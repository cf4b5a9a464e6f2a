package dev.slurmlab.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the table in docs/architecture.md, and the bounds of the public API. */
class ArchitectureTest {
    private static final String BUILT_IN = "dev.slurmlab.engine.internal.builtin";
    private static final String PUBLISHED = "dev\\.slurmlab\\.(api.*|testkit|engine|formats|store|cli)";
    private static JavaClasses product;

    @BeforeAll
    static void importClasses() {
        String tests = ArchitectureTest.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .getPath();
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        product = new ClassFileImporter()
                .withImportOption(location -> !location.contains(tests))
                .importPackages("dev.slurmlab");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            api             | api
            engine          | api
            select.common   | api
            select.linear   | api select.common
            select.constres | api select.common
            backfill        | api
            priority        | api
            submit.lua      | api
            formats         | api
            store           | api
            testkit         | api engine formats
            inspect         | api engine formats store
            analysis        | api engine formats store inspect
            web             | api formats store analysis
            cli             | api engine formats store inspect analysis testkit web
            """)
    void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
        String[] packages = Splitter.on(' ')
                .splitToStream(module + " " + allowed)
                .map(name -> "dev.slurmlab." + name + "..")
                .toArray(String[]::new);

        noClasses()
                .that()
                .resideInAPackage(packages[0])
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("dev.slurmlab..")
                        .and(JavaClass.Predicates.resideOutsideOfPackages(packages)))
                .check(product);
    }

    @Test
    void theApiNeedsNoLibrary() {
        // AutoValue's annotations are gone at run time.
        classes()
                .that()
                .resideInAPackage("dev.slurmlab.api..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.slurmlab.api..", "java..", "org.jspecify..", "com.google.auto.value..")
                .check(product);
    }

    @Test
    void nothingNamesTheEnginesOwnPlugins() {
        noClasses()
                .that()
                .resideOutsideOfPackage(BUILT_IN)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(BUILT_IN)
                .check(product);
    }

    @Test
    void theEnginesOwnPluginsSeeOnlyTheApi() {
        noClasses()
                .that()
                .resideInAPackage(BUILT_IN)
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("dev.slurmlab..")
                        .and(JavaClass.Predicates.resideOutsideOfPackages(BUILT_IN, "dev.slurmlab.api..")))
                .check(product);
    }

    @Test
    void noPackagesFormACycle() {
        SlicesRuleDefinition.slices()
                .matching("dev.slurmlab.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(
                        JavaClass.Predicates.resideInAPackage("dev.slurmlab.api.."), DescribedPredicate.alwaysTrue())
                .check(product);
    }

    @Test
    void aPartOfTheEngineUsesOnlyThoseBelowIt() {
        List<String> above = new ArrayList<>(List.of("dev.slurmlab.engine"));
        for (String part : Splitter.on(' ')
                .split(
                        "views commands scheduling starting running admission queue accounts reservations nodes jobs terms time")) {
            String name = "dev.slurmlab.engine.internal." + part;
            noClasses()
                    .that()
                    .resideInAPackage(name)
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(above.toArray(String[]::new))
                    .check(product);
            above.add(name);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "engine",
                "select.linear",
                "select.constres",
                "backfill",
                "priority",
                "submit.lua",
                "formats",
                "store",
                "inspect",
                "analysis"
            })
    void noModuleUsesTheInternalsOfAnother(String module) {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.slurmlab." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.slurmlab." + module + ".internal..")
                .check(product);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(product.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void onlyTheStoreSpeaksSql() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.slurmlab.store..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "javax.sql..", "org.sqlite..")
                .check(product);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(product.stream().map(JavaClass::getPackage).distinct())
                .allSatisfy(found -> assertThat(found.isAnnotatedWith(NullMarked.class))
                        .as(found.getName())
                        .isTrue());
    }

    @Test
    void beyondTheApiAndTheTestkitOnlyEntryClassesArePublic() {
        assertThat(publicTypes()
                        .filter(type -> type.isTopLevelClass()
                                && !type.getPackageName().matches("dev\\.slurmlab\\.(api|testkit|cli)\\b.*"))
                        .map(JavaClass::getSimpleName))
                .containsExactlyInAnyOrder("Simulation", "SlurmFiles", "RunStore");
    }

    @Test
    void publicSignaturesShowNeitherGuavaNorInternals() {
        assertThat(publicTypes().map(JavaClass::reflect).flatMap(ArchitectureTest::signatures))
                .isNotEmpty()
                .noneMatch(signature -> signature.contains("com.google.") || signature.contains(".internal."));
    }

    private static Stream<JavaClass> publicTypes() {
        return product.stream().filter(type -> type.getPackageName().matches(PUBLISHED) && isVisible(type));
    }

    private static boolean isVisible(JavaClass type) {
        return type.getModifiers().contains(JavaModifier.PUBLIC)
                && type.getEnclosingClass().map(ArchitectureTest::isVisible).orElse(true);
    }

    private static Stream<String> signatures(Class<?> type) {
        return Stream.of(
                        Stream.ofNullable(type.getGenericSuperclass()).map(Type::getTypeName),
                        Stream.of(type.getGenericInterfaces()).map(Type::getTypeName),
                        visible(type.getDeclaredFields()).map(Field::toGenericString),
                        visible(type.getDeclaredConstructors()).map(Executable::toGenericString),
                        visible(type.getDeclaredMethods()).map(Executable::toGenericString))
                .flatMap(Function.identity());
    }

    private static <M extends Member> Stream<M> visible(M[] members) {
        return Stream.of(members)
                .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0);
    }
}
