package dev.slurmlab.testkit;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PluginKind;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A site, a workload, a seed and plugins: all that decides a run. Immutable; each method returns a changed copy.
 *
 * <pre>{@code
 * Scenario.of("""
 *         NodeName=n[1-2] CPUs=4
 *         PartitionName=batch Nodes=ALL Default=YES
 *         """)
 *         .job("0:00", "10:00", "-N2 -t 10")
 *         .job("0:10", "5:00", "-N1 -t 5 --exclusive --uid=bob")
 *         .run()
 *         .assertTimeline("""
 *                 1   0:00  10:00  n[1-2]  COMPLETED
 *                 2  10:00  15:00  n1      COMPLETED
 *                 """, 5);
 * }</pre>
 *
 * <p>Times are written as Slurm's durations and count from the workload's origin. {@link #toString} gives the files
 * with which {@code slurmlab run} reproduces the run.
 */
public final class Scenario {
    private static final String WORKLOAD_FILE = "workload.events";

    /** Examples should not depend on the seed, nor on plugin modules that may be absent. */
    private static final List<String> DEFAULTS = List.of(
            "SelectType=" + ReferenceSelector.NAME,
            "SchedulerType=sched/builtin",
            "PriorityType=priority/basic",
            "TimeStart=1740960000",
            "SecondsBeforeFirstJob=0",
            "LaunchLatency=0",
            "CompletionLatency=0");

    private final Site site;
    private final List<WorkloadEvent> events;
    private final List<Plugin> plugins;
    private final long seed;

    private Scenario(Site site, List<? extends WorkloadEvent> events, List<Plugin> plugins, long seed) {
        this.site = site;
        this.events = List.copyOf(events);
        this.plugins = List.copyOf(plugins);
        this.seed = seed;
    }

    /**
     * Starts from the text of a slurm.conf, in UTC. Unless it says otherwise, the plugins are the {@link
     * ReferenceSelector}, sched/builtin and priority/basic, the controller starts at time 0, and there are no latencies.
     */
    public static Scenario of(String slurmConf) {
        return of(slurmConf, "");
    }

    /** As {@link #of(String)}, with accounts and QOS from the text of a sacctmgr script. */
    public static Scenario of(String slurmConf, String sacctmgrScript) {
        Site site = Texts.site(slurmConf, sacctmgrScript, "");
        return of(
                site.toBuilder()
                        .settings(Texts.overlay(Settings.of(DEFAULTS.toArray(String[]::new)), site.settings()))
                        .build(),
                List.of());
    }

    /** Takes a site as it is, and events whose times count from its origin. */
    public static Scenario of(Site site, List<? extends WorkloadEvent> events) {
        return new Scenario(site, events, List.of(), 1);
    }

    /** Overrides settings, each written as for {@code --set}. */
    public Scenario set(String... overrides) {
        return on(SlurmFiles.override(site, List.of(overrides), Warnings.IGNORE));
    }

    /** Brings a plugin along, and names it on the line of slurm.conf for its type. */
    public Scenario use(Plugin plugin) {
        PluginKind kind = PluginKind.of(plugin);
        Settings settings = site.settings().with(kind.key(), value(plugin));
        return offer(List.of(plugin)).on(site.toBuilder().settings(settings).build());
    }

    /** What slurm.conf calls a plugin. */
    static String value(Plugin plugin) {
        return plugin.name().replaceFirst("^" + PluginKind.JOB_SUBMIT.prefix(), "");
    }

    public Scenario seed(long value) {
        return new Scenario(site, events, plugins, value);
    }

    /**
     * Adds a job. Jobs are labelled 1, 2 and so on in the order in which they are added.
     *
     * @param at when it is submitted
     * @param runs how long it runs if nothing stops it
     * @param options sbatch's options, as in an events file; the user is {@code alice} unless {@code --uid} is given
     */
    public Scenario job(String at, String runs, String options) {
        long label =
                1 + submissions().stream().mapToLong(Submission::label).max().orElse(0);
        String owned = options.contains("--uid") ? options : "--uid=alice " + options;
        return events(Texts.jobLine(Durations.parse(at), label, Durations.parse(runs), owned));
    }

    /** Adds a call such as {@code scontrol hold 2} or {@code scancel 1}. */
    public Scenario command(String at, String command) {
        return events(Texts.commandLine(Durations.parse(at), command));
    }

    /** Adds the lines of an events file, such as those that a failure printed. */
    public Scenario events(String lines) {
        return with(Stream.concat(events.stream(), Texts.events(lines).stream()).toList());
    }

    public Site site() {
        return site;
    }

    public Workload workload() {
        return Workload.of(events);
    }

    /** A simulation of this scenario, to be set up further. Its warnings are dropped unless you ask for them. */
    public Simulation.Builder simulation() {
        List<Plugin> all = new ArrayList<>(plugins);
        if (all.stream().noneMatch(plugin -> plugin.name().equals(ReferenceSelector.NAME))) {
            all.add(new ReferenceSelector());
        }
        return Simulation.of(site, workload()).plugins(all).seed(seed).warnings(Warnings.IGNORE);
    }

    /**
     * Runs to the end on the fast path.
     *
     * @throws AssertionError if the run goes on for 400 days longer than its jobs would take one after another
     */
    public Run run() {
        return Run.of(this, false, LongStream.empty(), simulation -> {});
    }

    /** As {@link #run()}, but pauses at time 0 and then every so many seconds to show {@code observer} the run. */
    public Run run(long everySeconds, Consumer<Simulation> observer) {
        if (everySeconds < 1) {
            throw new IllegalArgumentException("everySeconds is " + everySeconds + "; it must be 1 or more");
        }
        return Run.of(this, false, LongStream.iterate(0, second -> second + everySeconds), observer);
    }

    /** The texts by file name. In one folder, they are a CONFIG for {@code slurmlab run}. */
    public Map<String, String> files() {
        Map<String, String> files = new LinkedHashMap<>(SlurmFiles.write(site));
        files.put(WORKLOAD_FILE, Texts.write(workload()));
        return files;
    }

    /** The command that reproduces the run, and its {@link #files}. */
    @Override
    public String toString() {
        StringBuilder text =
                new StringBuilder("Put these files in a folder, then: TZ=%s slurmlab run FOLDER --seed %s\n"
                        .formatted(site.zone().equals(ZoneOffset.UTC) ? "UTC" : site.zone(), seed));
        files().forEach((name, content) ->
                text.append("==> ").append(name).append(" <==\n").append(content));
        return text.toString();
    }

    /** Brings plugins along for the site to choose from, in place of any with the same names. */
    Scenario offer(List<? extends Plugin> more) {
        Map<String, Plugin> byName = new LinkedHashMap<>();
        plugins.forEach(plugin -> byName.put(plugin.name(), plugin));
        more.forEach(plugin -> byName.put(plugin.name(), plugin));
        return new Scenario(site, events, List.copyOf(byName.values()), seed);
    }

    Scenario on(Site other) {
        return new Scenario(other, events, plugins, seed);
    }

    Scenario with(List<? extends WorkloadEvent> others) {
        return new Scenario(site, others, plugins, seed);
    }

    List<Submission> submissions() {
        return eventsOf(Submission.class);
    }

    List<AdminCommand> commands() {
        return eventsOf(AdminCommand.class);
    }

    /** The seconds from the origin by which any sound run is over. */
    long horizon() {
        return events.stream().mapToLong(WorkloadEvent::time).max().orElse(0)
                + submissions().stream().mapToLong(Submission::runTime).sum()
                + 400 * 86_400;
    }

    private <E> List<E> eventsOf(Class<E> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }
}
