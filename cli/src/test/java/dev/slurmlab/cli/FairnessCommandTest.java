package dev.slurmlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SchedulerContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FairnessCommandTest {
    @TempDir
    Path folder;

    @Test
    void aSitesOwnWeightsAndTreeAreFair() throws IOException {
        Cli call = Cli.ok("fairness", site("PriorityWeightFairshare=10000"), "--tries", 8);

        assertThat(call.out())
                .containsPattern("holds +accounts_keep_order")
                .containsPattern("holds +shares_are_delivered")
                .containsPattern("n/a +ageing_ends_starvation")
                .doesNotContain("FAILS");
    }

    @Test
    void aCounterExampleIsSmallAndRuns() throws IOException {
        Path site = site("SchedulerType=sched/greedy");
        Path out = folder.resolve("found");
        Path jars = jarOf(Greedy.class);

        Cli call =
                Cli.run("fairness", site, "--plugin-dir", jars, "--property", "top_job_is_not_delayed", "--out", out);

        assertThat(call.exit()).as(call.err()).isEqualTo(3);
        assertThat(call.out()).contains("the jobs behind job 2 delay it");
        Path example = out.resolve("top_job_is_not_delayed");
        assertThat(Files.readAllLines(example.resolve("workload.events")))
                .filteredOn(line -> line.startsWith("-dt"))
                .hasSize(3);
        assertThat(Cli.ok("run", example, "--plugin-dir", jars, "--json").out()).containsPattern("\"started\": ?3");
    }

    @Test
    void mistakesAreNamed() throws IOException {
        Path site = site("PriorityFlags=UNFAIR");

        assertThat(Cli.run("fairness", site).err()).contains("slurm.conf:5", "UNFAIR");
        assertThat(Cli.run("fairness", site, "--tries", 0).err()).startsWith("--tries: ");
        assertThat(Cli.run("fairness", site, "--out", site).err()).contains("already exists");
    }

    /** Starts whatever fits, with no thought for the jobs ahead. */
    public static final class Greedy implements Plugin.Schedule {
        @Override
        public String name() {
            return "sched/greedy";
        }

        @Override
        public Scheduler create(SchedulerContext context) {
            return () -> {
                List.copyOf(context.queue()).forEach(entry -> context.start(entry, context.upNodes()));
                return Times.NEVER;
            };
        }
    }

    /** A folder with a jar of the plugin. It is renamed there, since a jar's own classes are the only ones loaded. */
    private Path jarOf(Class<?> plugin) throws IOException {
        Path jars = Files.createDirectories(folder.resolve("jars"));
        String name = plugin.getName().replace('.', '/');
        try (InputStream compiled = plugin.getResourceAsStream("/" + name + ".class");
                JarOutputStream jar = new JarOutputStream(Files.newOutputStream(jars.resolve("greedy.jar")))) {
            String bytes = new String(compiled.readAllBytes(), StandardCharsets.ISO_8859_1);
            jar.putNextEntry(new JarEntry(name.replace("Greedy", "Jarred") + ".class"));
            jar.write(bytes.replace("Greedy", "Jarred").getBytes(StandardCharsets.ISO_8859_1));
            jar.putNextEntry(new JarEntry("META-INF/services/" + Plugin.class.getName()));
            jar.write(plugin.getName().replace("Greedy", "Jarred").getBytes(StandardCharsets.UTF_8));
        }
        return jars;
    }

    private Path site(String line) throws IOException {
        Path site = Files.createDirectories(folder.resolve("site"));
        Files.writeString(site.resolve("slurm.conf"), """
                NodeName=n[1-100] CPUs=64
                PartitionName=all Nodes=ALL Default=YES
                PriorityType=priority/multifactor
                SelectType=select/cons_tres
                """ + line + "\n");
        Files.writeString(site.resolve("sacctmgr.script"), """
                add account big Fairshare=70
                add account small Fairshare=30
                add user ann,ben Account=big
                add user cy Account=small
                """);
        return site;
    }
}
