import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.TextTable;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.inspect.importing.Import;
import dev.slurmlab.inspect.predict.Forecast;
import dev.slurmlab.inspect.predict.Prediction;
import dev.slurmlab.inspect.predict.Predictor;
import dev.slurmlab.store.RunStore;
import dev.slurmlab.store.output.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Back-tests predict against two baselines and Slurm's own estimate. Arguments: a scratch folder, then recordings such as
 * {@code stat-mixed/recorded}, or folders with a slurm.conf and a history.psv.gz. The property {@code moments} says at how
 * many moments a history is asked, and {@code phase}, from 0 to 1, where in each stretch.
 */
public final class PredictAccuracy {
    private static final ZoneId ZONE = ZoneOffset.UTC;
    private static final int MOST_OF_A_QUEUE = 50;
    private static final int LAST_WAITS = 10;

    /** One pending job at one moment. */
    private record Case(long truth, long slurm, long byLastWaits, Forecast forecast) {}

    private PredictAccuracy() {}

    public static void main(String[] args) throws IOException {
        TextTable table = TextTable.of("Site", "Method", "Cases", "Mean error", "Median error", "Bias", "In range");
        for (String name : List.of(args).subList(1, args.length)) {
            Path folder = Path.of(name).toAbsolutePath();
            boolean recorded = Files.exists(folder.resolve("jobs.psv"));
            String site = (recorded ? folder.getParent() : folder).getFileName().toString();
            List<Case> cases = cases(folder, recorded, Path.of(args[0]));
            long inside = cases.stream()
                    .filter(one -> one.forecast.early() <= one.truth && one.truth <= one.forecast.late())
                    .count();
            row(
                    table,
                    site,
                    "predict",
                    cases,
                    one -> one.forecast.median(),
                    Figures.percent((double) inside / cases.size()));
            row(table, site, "at limits", cases, one -> one.forecast.atLimits(), "");
            row(table, site, "last ten waits", cases, Case::byLastWaits, "");
            if (recorded) {
                row(table, site, "Slurm", cases, Case::slurm, "");
            }
        }
        System.out.print(table);
    }

    private static List<Case> cases(Path folder, boolean recorded, Path scratch) throws IOException {
        ReadOptions options = ReadOptions.of(ZONE, Warnings.IGNORE);
        SiteInputs site = new SiteInputs(recorded ? folder.getParent() : folder, options);
        Path history = folder.resolve(recorded ? "jobs.psv" : "history.psv.gz");
        Import.run(List.of(history), options, Optional.of(site), scratch, new Output(true, Set::of));
        List<Case> cases = new ArrayList<>();
        try (RunStore store = RunStore.open(scratch);
                Stream<JobRecord> all = store.jobs()) {
            List<JobRecord> started = all.filter(JobRecord::started)
                    .sorted(Comparator.comparingLong(JobRecord::start))
                    .toList();
            Map<String, JobRecord> byId =
                    started.stream().collect(Collectors.toMap(JobRecord::displayId, job -> job, (one, other) -> other));
            Map<String, List<JobRecord>> byUser = started.stream().collect(Collectors.groupingBy(JobRecord::user));
            (recorded ? estimates(folder.resolve("snapshots/squeue.txt")) : moments(store))
                    .forEach((now, estimates) -> {
                        // In a recording, only the jobs for which Slurm had an estimate are scored.
                        List<Prediction> queue = Predictor.at(
                                        store, now, Predictor.DEFAULT_DRAWS, true, List.of(), Warnings.IGNORE)
                                .queue()
                                .stream()
                                .filter(one -> byId.containsKey(one.job().displayId())
                                        && byId.get(one.job().displayId()).eligible() <= now)
                                .filter(one -> !recorded
                                        || estimates.containsKey(one.job().displayId()))
                                .toList();
                        int step = recorded ? 1 : 1 + (queue.size() - 1) / MOST_OF_A_QUEUE;
                        for (int index = 0; index < queue.size(); index += step) {
                            JobRecord job = byId.get(queue.get(index).job().displayId());
                            cases.add(new Case(
                                    job.start(),
                                    estimates.getOrDefault(job.displayId(), Times.NEVER),
                                    byLastWaits(job, byUser.get(job.user()), now),
                                    queue.get(index).asked()));
                        }
                    });
        }
        return cases;
    }

    private static long byLastWaits(JobRecord job, List<JobRecord> ofUser, long now) {
        List<JobRecord> before =
                ofUser.stream().takeWhile(other -> other.start() <= now).toList();
        long[] waits = before.stream()
                .skip(Math.max(0, before.size() - LAST_WAITS))
                .mapToLong(other -> other.start() - other.eligible())
                .sorted()
                .toArray();
        return Math.max(now, job.eligible() + (waits.length == 0 ? 0 : waits[waits.length / 2]));
    }

    /** Even steps over all but the first fifth of the history. */
    private static Map<Long, Map<String, Long>> moments(RunStore store) {
        int count = Integer.getInteger("moments", 40);
        double phase = Double.parseDouble(System.getProperty("phase", "0.5"));
        Map<Long, Map<String, Long>> moments = new LinkedHashMap<>();
        for (int index = 0; index < count; index++) {
            double share = 0.2 + 0.8 * (index + phase) / count;
            moments.put(store.began() + (long) (share * (double) (store.lastSubmission() - store.began())), Map.of());
        }
        return moments;
    }

    /** Slurm's estimates of pending jobs, by the time of the snapshot. */
    private static Map<Long, Map<String, Long>> estimates(Path snapshots) throws IOException {
        Map<Long, Map<String, Long>> estimates = new LinkedHashMap<>();
        long now = 0;
        for (String line : Files.readAllLines(snapshots)) {
            String[] cells = line.split("\\|", -1);
            if (line.startsWith("## ")) {
                now = Times.parsePast(line.split(" ", -1)[1], 0, ZONE);
            } else if (cells.length > 6 && cells[3].equals("PENDING") && !cells[6].equals("N/A")) {
                // squeue shows an estimate that has passed as the present.
                estimates
                        .computeIfAbsent(now, time -> new LinkedHashMap<>())
                        .put(cells[0], Math.max(now, Times.parsePast(cells[6], 0, ZONE)));
            }
        }
        return estimates;
    }

    private static void row(
            TextTable table, String name, String method, List<Case> cases, ToLongFunction<Case> guess, String covered) {
        long[] errors = cases.stream()
                .filter(one -> guess.applyAsLong(one) != Times.NEVER)
                .mapToLong(one -> guess.applyAsLong(one) - one.truth())
                .toArray();
        long[] sizes = Arrays.stream(errors).map(Math::abs).sorted().toArray();
        table.row(
                name,
                method,
                sizes.length,
                Figures.count(Arrays.stream(sizes).average().orElse(Double.NaN)),
                sizes.length == 0 ? "-" : Figures.count((double) sizes[sizes.length / 2]),
                Figures.signed(Figures.count(Arrays.stream(errors).average().orElse(Double.NaN))),
                covered);
    }
}
