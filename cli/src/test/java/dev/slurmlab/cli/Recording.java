package dev.slurmlab.cli;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What real Slurm did with a scenario, and the simulation that corresponds to it. */
public record Recording(Path folder) {
    private static final Path ALL = Checkout.ROOT.resolve("cli/src/test/recordings");

    /** One run of a job. An unstarted one has a start of -1. */
    public record Run(long submit, long start, String state, long cpus, String nodes) {
        public boolean started() {
            return start >= 0;
        }
    }

    /** The first recording of each scenario on each release. */
    public static Stream<Recording> all() throws IOException {
        try (Stream<Path> scenarios = Files.list(ALL)) {
            return scenarios
                    .sorted()
                    .flatMap(scenario -> Stream.of("recorded", "recorded-26.05").map(scenario::resolve))
                    .filter(Files::isDirectory)
                    .map(Recording::new)
                    .toList()
                    .stream();
        }
    }

    public boolean isChaotic() {
        return toString().startsWith("stat-");
    }

    /** This recording and its repeats on the same release. */
    public List<Recording> withRepeats() {
        return Stream.of("", "-2", "-3")
                .map(suffix -> folder.resolveSibling(folder.getFileName() + suffix))
                .filter(Files::isDirectory)
                .map(Recording::new)
                .toList();
    }

    /** A simulation whose timers have the phases that the real controller's had. */
    public Simulation.Builder simulation(String... settings) {
        JsonObject meta =
                JsonParser.parseString(String.join("\n", lines("meta.json"))).getAsJsonObject();
        long began = epoch(meta.get("controller_ready").getAsString());
        SlurmFiles files = SlurmFiles.of(folder.getParent())
                .zone(ZoneOffset.UTC)
                .warnings(Warnings.IGNORE)
                .set(List.of(
                        "SlurmVersion=" + meta.get("slurm_version").getAsString(),
                        "TimeStart=" + began,
                        "SecondsBeforeFirstJob=" + (meta.get("dt0_epoch").getAsLong() - began)))
                .set(List.of(settings));
        return Simulation.of(files.site(), files.findWorkload().orElseThrow()).warnings(Warnings.IGNORE);
    }

    public Map<String, Run> real() {
        Map<String, Run> schedule = new TreeMap<>();
        lines("jobs.psv").stream()
                .skip(1)
                .map(line -> line.split("\\|", -1))
                .sorted(Comparator.comparing(row -> row[7]))
                .forEach(row -> add(
                        schedule,
                        row[2],
                        row[0],
                        new Run(
                                epoch(row[7]),
                                epoch(row[9]),
                                row[14].replaceFirst(" .*", ""),
                                Long.parseLong(row[18]),
                                row[23])));
        return schedule;
    }

    public Map<String, Run> simulated(long seed) {
        List<JobRecord> records = Schedules.of(simulation().seed(seed));
        records.sort(Comparator.comparingLong(JobRecord::submit));
        Map<String, Run> schedule = new TreeMap<>();
        records.forEach(job -> add(schedule, job.name(), job.displayId(), asSacctShows(job)));
        return schedule;
    }

    public static double meanWait(Map<String, Run> schedule) {
        return schedule.values().stream()
                .filter(Run::started)
                .mapToLong(run -> run.start() - run.submit())
                .average()
                .orElseThrow();
    }

    private static Run asSacctShows(JobRecord job) {
        boolean placed = !job.nodeList().isEmpty();
        long cpus = (placed ? job.allocated() : job.requested()).get(Tres.CPU);
        return new Run(job.submit(), job.start(), job.state().name(), cpus, placed ? job.nodeList() : "None assigned");
    }

    /** Ids may differ, so a run is known by its job's name, its array index and its attempt. */
    private static void add(Map<String, Run> schedule, String name, String id, Run run) {
        int attempt = 1;
        while (schedule.putIfAbsent(key(name, id) + "#" + attempt, run) != null) {
            attempt++;
        }
    }

    public static String key(String name, String id) {
        return name + id.replaceFirst("^\\d+", "");
    }

    public List<String> lines(String file) {
        try {
            return Files.exists(folder.resolve(file)) ? Files.readAllLines(folder.resolve(file)) : List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static long epoch(String time) {
        return time.startsWith("2") ? LocalDateTime.parse(time).toEpochSecond(ZoneOffset.UTC) : -1;
    }

    @Override
    public String toString() {
        return ALL.relativize(folder).toString();
    }
}
