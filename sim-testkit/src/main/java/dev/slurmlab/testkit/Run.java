package dev.slurmlab.testkit;

import com.google.common.base.Splitter;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.Simulation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What happened in a finished run of a {@link Scenario}. */
public final class Run {
    private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();

    private static final int MOST_RESTARTS = 1000;

    private final Scenario scenario;
    private final List<JobRecord> records = new ArrayList<>();
    private final List<Rejection> rejections = new ArrayList<>();
    private final List<NodeOutage> outages = new ArrayList<>();
    private final List<Reservation> reservations = new ArrayList<>();
    private final List<Start> starts = new ArrayList<>();
    private final List<Accepted> accepted = new ArrayList<>();
    private Site site;
    private long origin;

    /** A job or array as it was accepted. */
    record Accepted(long time, long id, JobRequest request, int association, Qos qos, List<Partition> partitions) {}

    private Run(Scenario scenario) {
        this.scenario = scenario;
        site = scenario.site();
    }

    /** Runs a scenario, pausing at the ascending seconds of {@code pauses} for as long as it lasts. */
    static Run of(Scenario scenario, boolean exhaustive, LongStream pauses, Consumer<Simulation> observer) {
        Run run = new Run(scenario);

        try (Simulation simulation = scenario.simulation()
                .exhaustive(exhaustive)
                .listener(run.new Recorder())
                .build()) {

            run.origin = simulation.origin();
            long horizon = scenario.horizon();
            Iterator<Long> seconds =
                    pauses.takeWhile(second -> second < horizon).iterator();
            while (seconds.hasNext() && simulation.runUntil(run.origin + seconds.next())) {
                observer.accept(simulation);
            }
            if (simulation.runUntil(run.origin + horizon)) {
                throw new AssertionError("the run does not end; so far:\n" + run.timeline());
            }
        }
        return run;
    }

    /** One record for each run of each job, in the order in which they ended. */
    public List<JobRecord> records() {
        return Collections.unmodifiableList(records);
    }

    public List<Rejection> rejections() {
        return Collections.unmodifiableList(rejections);
    }

    /** The last record of the job with this label. Throws {@link AssertionError} if there is none. */
    public JobRecord job(long label) {
        return recordsOf(label).stream()
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new AssertionError("job " + label + " has no record in:\n" + timeline()));
    }

    /** The epoch second that is the scenario's time 0. */
    public long origin() {
        return origin;
    }

    /**
     * One line for each record, by job id: the id, start, end, nodes and state, with {@code -} for what did not
     * happen. Each rejected job follows, with its label and the state {@code REJECTED}.
     */
    public String timeline() {
        StringBuilder text = new StringBuilder();
        records.stream()
                .sorted(Comparator.comparingLong(JobRecord::id))
                .forEach(record -> text.append("%-6s %8s %8s  %-10s %s\n"
                        .formatted(
                                record.displayId(),
                                clock(record.start()),
                                clock(record.end()),
                                record.nodeList().isEmpty() ? "-" : record.nodeList(),
                                record.state())));
        for (Rejection rejection : rejections) {
            text.append("%-6s %8s %8s  %-10s REJECTED\n"
                    .formatted(rejection.submission().label(), "-", "-", "-"));
        }
        return text.toString();
    }

    /**
     * Compares the {@link #timeline} with the expected one, word by word. Times may be written in any of Slurm's
     * spellings of a duration, and {@code *} matches any word.
     *
     * @param toleranceSeconds how far each time may be off; a submission takes up to 3 seconds to be noticed
     */
    public void assertTimeline(String expected, long toleranceSeconds) {
        List<String> wanted = expected.lines().filter(line -> !line.isBlank()).toList();
        List<String> actual = timeline().lines().toList();
        for (int i = 0; i < Math.max(wanted.size(), actual.size()); i++) {
            if (i >= wanted.size() || i >= actual.size() || !matches(wanted.get(i), actual.get(i), toleranceSeconds)) {
                throw new AssertionError("the timeline differs in line " + (i + 1) + "; expected:\n" + expected
                        + "\nbut was:\n" + timeline() + "\n" + scenario);
            }
        }
    }

    @Override
    public String toString() {
        return timeline();
    }

    Scenario scenario() {
        return scenario;
    }

    /** The site, with any associations that were made from the workload. */
    Site site() {
        return site;
    }

    List<JobRecord> recordsOf(long label) {
        return records.stream().filter(record -> record.label() == label).toList();
    }

    List<Start> starts() {
        return starts;
    }

    List<Accepted> accepted() {
        return accepted;
    }

    List<NodeOutage> outages() {
        return outages;
    }

    List<Reservation> reservations() {
        return reservations;
    }

    /** Whether the scenario has a command that may have changed what a check relies on. */
    boolean has(AdminCommand.Verb... verbs) {
        return Stream.concat(scenario.commands().stream(), site.commands().stream())
                .anyMatch(command -> List.of(verbs).contains(command.verb()));
    }

    /** Seconds for which a job may have held its nodes before it started. */
    long longestBoot() {
        Settings settings = site.settings();
        boolean savesPower = settings.has("SuspendTime")
                || site.cluster().partitions().stream()
                        .anyMatch(partition -> partition.options().has("SuspendTime"))
                || site.cluster().nodes().stream().anyMatch(node -> node.state() == Node.State.CLOUD);
        return savesPower
                ? settings.count("NodeBootTime", settings.count("ResumeTimeout", SlurmDefaults.RESUME_TIMEOUT))
                : 0;
    }

    private String clock(long time) {
        return time == Times.UNKNOWN ? "-" : Durations.format(time - origin).replaceFirst("^00:", "");
    }

    private static boolean matches(String expected, String actual, long tolerance) {
        List<String> wanted = WORDS.splitToList(expected);
        List<String> words = WORDS.splitToList(actual);
        return wanted.size() == words.size()
                && IntStream.range(0, words.size()).allMatch(i -> {
                    if (wanted.get(i).equals("*") || wanted.get(i).equals(words.get(i))) {
                        return true;
                    }
                    boolean times = (i == 1 || i == 2)
                            && !wanted.get(i).equals("-")
                            && !words.get(i).equals("-");
                    return times
                            && Math.abs(Durations.parse(wanted.get(i)) - Durations.parse(words.get(i))) <= tolerance;
                });
    }

    private final class Recorder implements RunListener {
        private final Map<Long, Job> holders = new LinkedHashMap<>();

        @Override
        public void began(Site completed, long time) {
            site = completed;
        }

        @Override
        public void submitted(Job job) {
            List<Partition> partitions =
                    job.entries().stream().map(QueueEntry::partition).distinct().toList();
            accepted.add(
                    new Accepted(job.submitTime(), job.id(), job.request(), job.association(), job.qos(), partitions));
        }

        @Override
        public void rejected(Rejection rejection) {
            rejections.add(rejection);
        }

        @Override
        public void started(Job job) {
            holders.put(job.id(), job);
            starts.add(new Start(
                    job.startTime(),
                    job.startTime() - longestBoot(),
                    HeldJob.of(job),
                    holders.values().stream().map(HeldJob::of).toList()));
        }

        @Override
        public void recorded(JobRecord record) {
            if (record.state() != JobState.RESIZING) {
                holders.remove(record.id());
            }
            records.add(record);
            if (record.restarts() > MOST_RESTARTS) {
                throw new AssertionError(
                        "job " + record.displayId() + " is requeued without end; last at " + clock(record.end()));
            }
        }

        @Override
        public void outage(NodeOutage outage) {
            outages.add(outage);
        }

        @Override
        public void reservation(Reservation reservation) {
            reservations.add(reservation);
        }
    }
}
