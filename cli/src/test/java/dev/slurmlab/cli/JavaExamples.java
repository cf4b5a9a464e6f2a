package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Compiles every Java example in a docs/, and runs them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class JavaExamples {
    private static final Pattern BLOCK = Pattern.compile("^```java\n(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE);
    private static final Pattern PUBLIC_CLASS = Pattern.compile("^public class (\\w+)", Pattern.MULTILINE);
    static final Path MICRO = Checkout.ROOT.resolve("examples/micro");

    private static final String IMPORTS = """
            import dev.slurmlab.api.*;
            import dev.slurmlab.api.plugin.*;
            import dev.slurmlab.api.result.*;
            import dev.slurmlab.api.site.*;
            import dev.slurmlab.api.workload.*;
            import dev.slurmlab.engine.*;
            import dev.slurmlab.formats.*;
            import dev.slurmlab.store.*;
            import dev.slurmlab.testkit.*;
            import java.nio.file.*;
            import java.util.*;
            import org.example.slurmlab.*;
            """;

    Path classes;

    @TempDir
    Path temp;

    /** The folder that holds docs/ and examples/plugin. */
    abstract Path root();

    @BeforeAll
    void compile(@TempDir Path folder) throws IOException {
        List<Path> sources = new ArrayList<>(files("examples/plugin/src", ".java"));
        for (Path page : files("docs", ".md")) {
            for (MatchResult block :
                    BLOCK.matcher(Files.readString(page)).results().toList()) {
                sources.add(write(folder, "Fragment" + sources.size(), block.group(1)));
            }
        }
        classes = Jars.compile(folder.resolve("classes"), sources);
    }

    private static Path write(Path folder, String spareName, String code) throws IOException {
        Matcher whole = PUBLIC_CLASS.matcher(code);
        if (whole.find()) {
            return Files.writeString(folder.resolve(whole.group(1) + ".java"), code);
        }
        return Files.writeString(
                folder.resolve(spareName + ".java"),
                IMPORTS + "class " + spareName + " { public static void main(String[] args) throws Exception {\n" + code
                        + "}}");
    }

    private List<Path> files(String folder, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(root().resolve(folder))) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void theGuidesPluginsRunFromAJar() throws IOException {
        Path jar = new Jars()
                .classes(classes, "")
                .plugins("ShortestFirst", "LastFit")
                .write(temp.resolve("p/guide.jar"));
        Path site = Files.createDirectory(temp.resolve("site"));
        Files.writeString(site.resolve("slurm.conf"), """
                SelectType=select/last
                PriorityType=priority/shortest
                NodeName=n[1-3] CPUs=2
                PartitionName=main Nodes=ALL Default=YES
                """);
        Files.writeString(site.resolve("workload.events"), """
                -dt 0 -e submit_batch_job | --uid=alice -N3 -t 10 -sim-walltime 300 job.sh
                -dt 10 -e submit_batch_job | --uid=alice -n1 -t 60 -sim-walltime 300 job.sh
                -dt 20 -e submit_batch_job | --uid=alice -n3 -t 20 -sim-walltime 300 job.sh
                """);
        Path run = temp.resolve("run");

        Cli.ok("run", site, "--plugin-dir", jar.getParent(), "--set", "CompletionLatency=0", "--out", run);

        assertThat(Cli.ok("sacct", "--run", run, "-XPn", "-o", "JobID,NodeList")
                        .out()
                        .lines())
                .containsExactly("1|n[1-3]", "2|n1", "3|n[2-3]");
    }

    @Test
    void theLibraryExampleRunsAndStores() throws Exception {
        Path run = temp.resolve("run");
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream original = System.out;
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, JavaExamples.class.getClassLoader())) {
            System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
            Object arguments = new String[] {MICRO.toString(), run.toString()};
            loader.loadClass("Waits").getMethod("main", String[].class).invoke(null, arguments);
        } finally {
            System.setOut(original);
        }

        assertThat(printed.toString(StandardCharsets.UTF_8).strip()).matches("500 jobs waited [1-9]\\d* s on average");
        assertThat(Cli.ok("sacct", "--run", run, "-Xn").out()).hasLineCount(500);
    }

    Path services() {
        return root().resolve("examples/plugin/src/main/resources");
    }

    /** Returns what those printed that failed. Each has a JVM, with the checkout as its folder and the plugins at hand. */
    List<String> runFragments() throws Exception {
        String classPath = String.join(
                File.pathSeparator, classes.toString(), services().toString(), System.getProperty("java.class.path"));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Path log = temp.resolve("log");

        List<String> failures = new ArrayList<>();
        assertThat(fragments()).isNotEmpty();
        for (String fragment : fragments()) {
            Process process = new ProcessBuilder(java, "-XX:TieredStopAtLevel=1", "-cp", classPath, fragment)
                    .directory(Checkout.ROOT.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            if (process.waitFor() != 0) {
                failures.add(Files.readString(log));
            }
        }
        return failures;
    }

    private List<String> fragments() throws IOException {
        try (Stream<Path> files = Files.list(classes)) {
            return files.map(file -> file.getFileName().toString().replace(".class", ""))
                    .filter(name -> name.matches("Fragment\\d+"))
                    .sorted()
                    .toList();
        }
    }
}
