package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.outside.Outsiders;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real jars, given to the command line. */
class PluginJarsTest {
    private static final String[] ALL = {"Select", "Schedule", "Priority", "Preempt", "First", "Second"};

    private static final String CONFIG = """
            SelectType=select/outside
            SchedulerType=sched/outside
            PriorityType=priority/outside
            PreemptType=preempt/outside
            PreemptMode=CANCEL
            JobSubmitPlugins=first,second
            NodeName=n1 CPUs=4
            PartitionName=main Nodes=n1 Default=YES
            """;

    private static final String JOB = "-dt 0 -e submit_batch_job | --uid=alice -t 60 -sim-walltime 600 job.sh\n";

    // Built against a Guava and a sim-api that slurmlab does not have.
    private static final Map<String, String> SOURCES = Map.of(
            "Strings",
            "package com.google.common.base; public class Strings { public static String own() { return \"its own Guava\"; } }",
            "HostList",
            "package dev.slurmlab.api; public class HostList { public static long future() { return 0; } }",
            "Rich",
            """
            package other;
            import dev.slurmlab.api.plugin.*;
            public class Rich implements Plugin.Schedule {
                public String name() { return "sched/rich"; }
                public String description() {
                    return com.google.common.base.Strings.own() + sees("com.google.gson.Gson")
                            + sees("dev.slurmlab.engine.Simulation") + sees("org.jspecify.annotations.Nullable")
                            + sees("java.sql.Date");
                }
                public Scheduler create(SchedulerContext context) { return () -> dev.slurmlab.api.HostList.future(); }
                private static String sees(String name) {
                    try { return ", " + Class.forName(name).getSimpleName(); }
                    catch (ClassNotFoundException e) { return ", -"; }
                }
            }
            """);

    private static Path compiled;

    @TempDir
    Path temp;

    private Path site;
    private Path plugins;

    @BeforeAll
    static void compile(@TempDir Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Map.Entry<String, String> source : SOURCES.entrySet()) {
            files.add(Files.writeString(folder.resolve(source.getKey() + ".java"), source.getValue()));
        }
        compiled = Jars.compile(folder.resolve("classes"), files);
    }

    @BeforeEach
    void writeSite() throws IOException {
        site = Files.createDirectory(temp.resolve("site"));
        plugins = Files.createDirectory(temp.resolve("my plugins"));
        Files.writeString(site.resolve("slurm.conf"), CONFIG);
        Files.writeString(site.resolve("workload.events"), JOB + JOB);
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "check"})
    void eachJarIsNamedOnceAndNotAsAWarning(String command) throws Exception {
        Path one = outsiders("Select", "Schedule", "Priority", "Preempt").write(plugins.resolve("one.jar"));
        Path two = outsiders("First", "Second").write(plugins.resolve("two.jar"));
        Files.copy(two, plugins.resolve("two-sources.jar"));

        Cli call = Cli.ok(command, site, "--plugin-dir", plugins, "--set", "PluginDir=\"" + plugins + "\"", "--json");

        assertThat(call.err().lines().filter(line -> line.contains(".jar")))
                .containsExactly(
                        one + ": loaded select/outside, sched/outside, priority/outside, preempt/outside",
                        two + ": loaded job_submit/first, job_submit/second");
        assertThat(call.out()).doesNotContain(": loaded");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            place             | select/outside    | threw java.lang.IllegalStateException: fault at place
            create            | sched/outside     | threw java.lang.IllegalStateException: fault at create
            cycle             | sched/outside     | (Outsiders.java:
            io                | sched/outside     | no model file
            priority          | priority/outside  | fault at priority
            preempt           | preempt/outside   | fault at preempt
            job_submit/first  | job_submit/first  | fault at job_submit/first
            job_submit/second | job_submit/second | fault at job_submit/second
            null              | job_submit/first  | returned null from filter()
            overbook          | select/outside    | proposed an impossible allocation
            stall             | sched/outside     | without letting time advance
            refresh           | priority/outside  | without letting time advance
            """)
    void aFaultNamesItsPluginAmongThoseOfOneJar(String fault, String plugin, String problem) throws Exception {
        outsiders(ALL).write(plugins.resolve("all.jar"));
        Path out = temp.resolve("run");

        assertFails(
                Cli.run("run", site, "--plugin-dir", plugins, "--set", "Fault=" + fault, "--out", out),
                plugin,
                problem);
        assertThat(out).doesNotExist();
    }

    @Test
    void twoPluginsWithOneName() throws Exception {
        Path one = outsiders("Schedule").write(plugins.resolve("one.jar"));
        Path two = outsiders("Schedule").write(plugins.resolve("two.jar"));

        assertFails(list(), "sched/outside", "is defined by both", one.toString(), two.toString());
    }

    @ParameterizedTest
    @CsvSource({
        "Impostor, sched/backfill, is defined by both",
        "Newer, job_submit/newer, needs plugin API 3",
        "Undescribed, job_submit/undescribed, threw java.lang.UnsupportedOperationException"
    })
    void anUnfitPluginIsRefusedByName(String type, String plugin, String problem) throws Exception {
        outsiders(type).write(plugins.resolve("unfit.jar"));

        assertFails(list(), plugin, problem);
    }

    @Test
    void aJarThatCannotBeLoadedIsNamed() throws Exception {
        Path jar = outsiders("Schedule").forFutureJava().write(plugins.resolve("bad.jar"));
        assertFails(list(), jar.toString(), "Outsiders$Schedule", "--release 17");

        outsiders("Misspelt").write(jar);
        assertFails(list(), jar.toString(), "Outsiders$Misspelt");

        Files.writeString(jar, "half a download");
        assertFails(list(), jar.toString(), "cannot be read as a jar");
    }

    @Test
    void aMethodOfANewerApiIsMissedEvenIfTheJarBringsThatApi() throws Exception {
        new Jars().classes(compiled, "").plugins("other.Rich").write(plugins.resolve("rich.jar"));

        assertFails(
                Cli.run("run", TinySite.write(temp), "--plugin-dir", plugins, "--set", "SchedulerType=sched/rich"),
                "sched/rich",
                "NoSuchMethodError",
                "build it against this slurmlab's sim-api");
    }

    @Test
    void aJarHasItsOwnLibrariesAndNoneOfOurs() throws Exception {
        Jars rich = new Jars().classes(compiled, "other").plugins("other.Rich");
        Path jar = rich.write(plugins.resolve("rich.jar"));
        assertFails(list(), "sched/rich", "NoClassDefFoundError: com/google/common/base/Strings");

        Path guava = new Jars().classes(compiled, "com").write(plugins.resolve("guava.jar"));
        rich.classPath("guava.jar").write(jar);
        Cli call = list();

        assertThat(call.out()).contains("its own Guava, -, -, Nullable, Date");
        assertThat(call.err().lines()).containsExactly(jar + ": loaded sched/rich, with " + guava);
    }

    @Test
    void aJarWithoutPluginsGetsAWarning() throws Exception {
        Path jar = new Jars().classes(compiled, "other").write(plugins.resolve("forgetful.jar"));

        assertThat(Cli.ok("plugins", "--plugin-dir", plugins).err())
                .contains(jar + ": warning: not loaded", "META-INF/services");
    }

    @Test
    void slurmsOwnPluginDirIsHarmless() throws Exception {
        Path slurm = Files.createDirectory(temp.resolve("slurm"));
        Files.writeString(slurm.resolve("sched_backfill.so"), "ELF");
        Path tiny = TinySite.write(temp);

        Cli call = Cli.ok("run", tiny, "--set", "PluginDir=" + slurm + ":" + temp.resolve("absent"));

        assertThat(call.err()).isEqualTo(Cli.ok("run", tiny).err());
        assertThat(Cli.run("run", tiny, "--plugin-dir", temp.resolve("absent")).err())
                .contains("no such folder");
    }

    @Test
    void aConfigurationNeverLoadsAJar() throws Exception {
        Path jar = outsiders(ALL).write(temp.resolve("sent/all.jar"));

        Cli call = Cli.ok("check", TinySite.write(temp), "--set", "PluginDir=" + jar.getParent());

        assertThat(call.err()).contains("add --plugin-dir " + jar.getParent()).doesNotContain(": loaded");
    }

    @Test
    void aReplayTakesJarsOnlyFromTheCommandLine() throws Exception {
        Path jar = outsiders(ALL).write(temp.resolve("stored/all.jar"));
        Path run = temp.resolve("run");
        assertThat(Cli.ok("run", site, "--plugin-dir", jar.getParent(), "--out", run)
                        .err())
                .contains(jar + ": loaded");

        Cli bare = Cli.run("squeue", "--run", run);

        assertThat(bare.exit()).isEqualTo(2);
        assertThat(bare.err()).contains("sched/outside", "--plugin-dir").doesNotContain(": loaded");
        assertThat(Cli.ok("squeue", "--run", run, "--plugin-dir", jar.getParent())
                        .out())
                .contains("JOBID");
    }

    private Cli list() {
        return Cli.run("plugins", "--plugin-dir", plugins);
    }

    private static Jars outsiders(String... types) throws IOException, URISyntaxException {
        Path classes = Path.of(Outsiders.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        return new Jars()
                .classes(classes, Outsiders.class.getPackageName().replace('.', '/'))
                .plugins(Stream.of(types)
                        .map(type -> Outsiders.class.getName() + "$" + type)
                        .toArray(String[]::new));
    }

    private static void assertFails(Cli call, String plugin, String... words) {
        assertThat(call.err())
                .contains("plugin " + plugin + ": ")
                .contains(words)
                .doesNotContain("\tat ");
        assertThat(call.exit()).isEqualTo(2);
    }
}
