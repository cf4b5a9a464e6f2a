package dev.slurmlab.analysis.generate;

import dev.slurmlab.analysis.internal.syntax.Fractions;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Workload;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Makes workloads for a cluster. A first pass over a seed's jobs adds up their work, and the arrivals are then stretched
 * to fit it, so that even a short workload has the load that was asked for.
 */
public final class Generator {
    private static final double DEFAULT_LOAD = 0.9;
    private static final double DAY = 86_400;
    private static final long MOST_JOBS = 1_000_000_000;
    private static final String A_MONDAY = "2025-03-03T00:00:00";

    private final Site site;
    private final Settings settings;
    private final JobSource source;
    private final double[] hourWeights;
    private final double busyCpus;
    private final double defaultDays;

    private Generator(
            Site site, Settings settings, JobSource source, double[] hourWeights, double busyCpus, double defaultDays) {
        this.site = site;
        this.settings = settings;
        this.source = source;
        this.hourWeights = hourWeights;
        this.busyCpus = busyCpus;
        this.defaultDays = defaultDays;
        if (settings.has("Days") && settings.has("Jobs") && settings.has("Load")) {
            throw settings.get("Load")
                    .orElseThrow()
                    .invalid("cannot hold beside both Days and Jobs", "leave one of the three out");
        }
    }

    public static Generator of(Site site, Description description, Warnings warnings) {
        Settings settings = description.settings();
        Population population = new Population(site, settings);
        Site matching = MatchingAccounts.apply(site, population.accounts(), description, warnings);
        double wanted = load(settings, DEFAULT_LOAD) * cpus(site.cluster());
        JobMix mix = new JobMix(description, matching, population, wanted, warnings);
        return new Generator(
                matching, settings, mix, Rhythm.weights(settings), settings.has("Load") ? wanted : mix.busyCpus(), 7);
    }

    /** Imitates a history. Its load, length and rhythm hold unless the description gives others. */
    static Generator fitted(
            Site site,
            Description description,
            Workload history,
            Predicate<JobRequest> canRun,
            boolean keepNames,
            Warnings warnings) {
        Settings settings = description.settings();
        Stream.concat(
                        description.classes().stream().map(line -> line.get("JobClass")),
                        Stream.of("Users", "Accounts", "UserSkew").map(settings::get))
                .flatMap(Optional::stream)
                .forEach(unused ->
                        warnings.warn(unused.location(), unused + " is ignored: the history gives the jobs and users"));
        HistorySample sample = new HistorySample(history, site, canRun, warnings);
        Site matching = site;
        if (!keepNames) {
            MadeUpNames names = new MadeUpNames(site.accounts());
            sample.rename(names);
            matching = site.toBuilder().accounts(names.in(site.accounts())).build();
        }
        boolean ownRhythm = Stream.of("DailyPeak", "PeakHour", "Weekend").anyMatch(settings::has);
        long cpus = cpus(site.cluster());
        return new Generator(
                matching,
                settings,
                sample,
                ownRhythm ? Rhythm.weights(settings) : sample.hourWeights(),
                load(settings, sample.busyCpus() / cpus) * cpus,
                sample.seconds() / DAY);
    }

    private static double load(Settings settings, double unset) {
        return Fractions.between(settings, "Load", unset, 0.0001, 100);
    }

    static long cpus(Cluster cluster) {
        return working(cluster).mapToLong(Node::usableCpus).sum();
    }

    private static Stream<Node> working(Cluster cluster) {
        return cluster.partitions().stream()
                .filter(partition -> partition.state() == Partition.State.UP)
                .flatMap(partition -> partition.nodes().stream())
                .distinct()
                .map(name -> cluster.node(cluster.indexOf(name)))
                .filter(Pool::works);
    }

    /** The site with accounts that match the workloads. */
    public Site site() {
        return site;
    }

    public GeneratedWorkload workload(long seed) {
        boolean byCount = settings.has("Jobs");
        long wantedJobs = settings.number("Jobs", MOST_JOBS, 1, MOST_JOBS);
        double period = Fractions.between(settings, "Days", defaultDays, 0.0001, 36_500) * DAY;
        Arrivals arrivals = new Arrivals(source, seed);
        long jobs = 0;
        double cpuSeconds = 0;
        double gpuSeconds = 0;
        while (jobs < wantedJobs && (byCount || cpuSeconds < busyCpus * period)) {
            Draft draft = arrivals.next();
            jobs++;
            cpuSeconds += draft.cpuSeconds();
            gpuSeconds += draft.gpuSeconds();
        }
        double seconds = byCount && !settings.has("Days") ? Math.max(1, cpuSeconds / busyCpus) : period;
        long gpus = working(site.cluster())
                .mapToLong(node -> Gres.gpus(node.gres()))
                .sum();
        GeneratedWorkload.Totals totals = new GeneratedWorkload.Totals(
                jobs,
                seconds,
                cpuSeconds / seconds / cpus(site.cluster()),
                gpus == 0 ? 0 : gpuSeconds / seconds / gpus);
        long origin = origin();
        Rhythm rhythm = new Rhythm(hourWeights, Rhythm.hourOfWeek(origin, site.zone()));
        double stretch = rhythm.toPaced(seconds) / (arrivals.time() + 1);
        return new GeneratedWorkload(
                () -> new Arrivals(source, seed),
                time -> rhythm.toClock(time * stretch),
                OptionalLong.of(origin),
                totals);
    }

    private long origin() {
        return settings.get("Start")
                .orElse(new Setting("Start", A_MONDAY, Location.NONE))
                .parse(text -> Times.parseFuture(text, 0, site.zone()));
    }
}
