package dev.slurmlab.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PriorityContext;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A simulation paused with a full cluster and a long queue, and the plugins that it is using. */
@State(Scope.Benchmark)
public class Backlog {
    private static final int USERS = 2000;
    private static final int WAITING_JOBS = 1000;
    private static final long PAUSE_AFTER_SECONDS = 1800;

    @Param({"200", "10000"})
    public int nodes;

    @Param({"22.05", "26.05"})
    public String release = "";

    private final List<NodeSelector> selectors = new ArrayList<>();
    private final List<PriorityPolicy> priorities = new ArrayList<>();
    private @Nullable Simulation simulation;
    private List<QueueEntry> queue = List.of();
    private long now;

    @Setup
    public void fill() throws IOException {
        Path folder = Files.createTempDirectory("slurmlab-jmh");
        Path conf = Files.writeString(folder.resolve("slurm.conf"), slurmConf());
        Path events = Files.writeString(folder.resolve("workload.events"), events());
        try {
            var files = SlurmFiles.of(conf).workload(events).warnings(Warnings.IGNORE);
            Simulation paused = Simulation.of(files.site(), files.findWorkload().orElseThrow())
                    .plugins(List.of(new KeptSelector(), new KeptPriority()))
                    .warnings(Warnings.IGNORE)
                    .build();
            simulation = paused;
            paused.runUntil(paused.origin() + PAUSE_AFTER_SECONDS);
            now = paused.state().now();
            queue = List.copyOf(paused.state().queue());
        } finally {
            Files.delete(conf);
            Files.delete(events);
            Files.delete(folder);
        }
    }

    @TearDown
    public void close() {
        requireNonNull(simulation).close();
    }

    NodeSelector selector() {
        return selectors.get(0);
    }

    PriorityPolicy priority() {
        return priorities.get(0);
    }

    List<QueueEntry> queue() {
        return queue;
    }

    long now() {
        return now;
    }

    private String slurmConf() {
        return String.format(Locale.ROOT, """
                SlurmVersion=%s
                SelectType=select/kept
                SelectTypeParameters=CR_Core_Memory
                PriorityType=priority/kept
                PriorityWeightFairshare=10000
                PriorityWeightAge=1000
                MaxJobCount=1000000
                DefMemPerCPU=2000
                GresTypes=gpu
                NodeName=c[1-%d] Sockets=2 CoresPerSocket=16 RealMemory=128000
                NodeName=g[1-%d] Sockets=2 CoresPerSocket=24 RealMemory=256000 Gres=gpu:4 Weight=10
                PartitionName=batch Nodes=ALL Default=YES
                """, release, nodes - nodes / 5, nodes / 5);
    }

    /** Jobs take about two nodes on average, so these fill the cluster and leave a backlog. */
    private String events() {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder();
        for (int job = 0; job < nodes / 2 + WAITING_JOBS; job++) {
            int minutes = 60 + random.nextInt(1380);
            text.append(String.format(
                    Locale.ROOT,
                    "-dt 0 -e submit_batch_job | -sim-walltime %d --uid=user%d -t %d %s pseudo.job\n",
                    60 * (1 + random.nextInt(minutes)),
                    random.nextInt(USERS),
                    minutes,
                    size(random)));
        }
        return text.toString();
    }

    private static String size(Random random) {
        return switch (random.nextInt(5)) {
            case 0 -> "-N 1 -n " + (1 + random.nextInt(32)) + " --mem=" + 8000 * (1 + random.nextInt(8));
            case 1 -> "-N 1 -n 8 --gres=gpu:" + (1 + random.nextInt(4));
            case 2 -> "-N " + (1 + random.nextInt(8)) + " --exclusive";
            default -> "-n " + (1 << random.nextInt(10));
        };
    }

    private static <P extends Plugin> P find(Class<P> type, String name) {
        return Simulation.findPlugins(List.of(), Warnings.IGNORE).stream()
                .filter(plugin -> plugin.name().equals(name))
                .map(type::cast)
                .findFirst()
                .orElseThrow();
    }

    /** Is select/cons_tres, but keeps the selector that it makes. */
    private final class KeptSelector implements Plugin.Select {
        @Override
        public String name() {
            return "select/kept";
        }

        @Override
        public NodeSelector create(SelectContext context) {
            selectors.add(find(Plugin.Select.class, "select/cons_tres").create(context));
            return selector();
        }
    }

    /** Is priority/multifactor, but keeps the policy that it makes. */
    private final class KeptPriority implements Plugin.Priority {
        @Override
        public String name() {
            return "priority/kept";
        }

        @Override
        public PriorityPolicy create(PriorityContext context) {
            priorities.add(find(Plugin.Priority.class, "priority/multifactor").create(context));
            return priority();
        }
    }
}
