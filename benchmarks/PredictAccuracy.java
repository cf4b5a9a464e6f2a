import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.TextTable;
import dev.slurmlab.formats.text.ReadOptions;
import dev.slurmlab.formats.workload.SiteInputs;
import dev.slurmlab.inspect.importing.Import;
import dev.slurmlab.inspect.predict.Forecast;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * Sets the error of predict beside that of Slurm's own start estimate, for the pending jobs in the squeue snapshots of
 * recordings. Arguments: a scratch folder, then folders such as {@code stat-mixed/recorded}.
 */
public final class PredictAccuracy {
    private static final ZoneId ZONE = ZoneOffset.UTC;

    /** One pending job in one snapshot. */
    private record Case(long now, long truth, long slurm, Forecast withArrivals, Forecast without) {}

    private PredictAccuracy() {}

    public static void main(String[] args) throws IOException {
        Map<String, List<Case>> byScenario = new LinkedHashMap<>();
        for (String folder : List.of(args).subList(1, args.length)) {
            Path recording = Path.of(folder).toAbsolutePath();
            byScenario
                    .computeIfAbsent(recording.getParent().getFileName().toString(), name -> new ArrayList<>())
                    .addAll(cases(recording, Path.of(args[0])));
        }
        byScenario.put("all", byScenario.values().stream().flatMap(List::stream).toList());
        TextTable table = TextTable.of("Workload", "Method", "Cases", "Mean error", "Median error", "Bias", "In range");
        byScenario.forEach((name, all) -> {
            List<Case> cases =
                    all.stream().filter(one -> one.slurm() != Times.UNKNOWN).toList();
            System.out.println(name + ": Slurm had an estimate in " + cases.size() + " of " + all.size() + " cases");
            row(table, name, "Slurm", cases, Case::slurm, "");
            row(table, name, "predict", cases, one -> one.withArrivals().median(), covered(cases, true));
            row(
                    table,
                    name,
                    "predict --no-arrivals",
                    cases,
                    one -> one.without().median(),
                    covered(cases, false));
            row(table, name, "predict, at limits", cases, one -> one.without().atLimits(), "");
        });
        System.out.print(table);
    }

    private static List<Case> cases(Path recording, Path scratch) throws IOException {
        ReadOptions options = ReadOptions.of(ZONE, Warnings.IGNORE);
        SiteInputs site = new SiteInputs(recording.getParent(), options);
        Import.run(
                List.of(recording.resolve("jobs.psv")), options, Optional.of(site), scratch, new Output(true, Set::of));
        List<Case> cases = new ArrayList<>();
        try (RunStore store = RunStore.open(scratch)) {
            estimates(recording.resolve("snapshots/squeue.txt")).forEach((now, estimates) -> {
                Map<String, Forecast> with = queue(store, now, true);
                Map<String, Forecast> without = queue(store, now, false);
                estimates.forEach((id, slurm) -> {
                    JobRecord job = store.jobs(Long.parseLong(id)).get(0);
                    if (with.containsKey(id) && job.started()) {
                        cases.add(new Case(now, job.start(), slurm, with.get(id), without.get(id)));
                    }
                });
            });
        }
        return cases;
    }

    private static Map<String, Forecast> queue(RunStore store, long now, boolean arrivals) {
        return Predictor.at(store, now, Predictor.DEFAULT_DRAWS, arrivals, List.of(), Warnings.IGNORE)
                .queue();
    }

    /** Slurm's estimate for each pending job, by the time of the snapshot. */
    private static Map<Long, Map<String, Long>> estimates(Path snapshots) throws IOException {
        Map<Long, Map<String, Long>> estimates = new LinkedHashMap<>();
        long now = 0;
        for (String line : Files.readAllLines(snapshots)) {
            String[] cells = line.split("\\|", -1);
            if (line.startsWith("## ")) {
                now = Times.parsePast(line.split(" ", -1)[1], 0, ZONE);
            } else if (cells.length > 6 && cells[3].equals("PENDING")) {
                // squeue shows an estimate that has passed as the present.
                long start = cells[6].equals("N/A") ? Times.UNKNOWN : Math.max(now, Times.parsePast(cells[6], 0, ZONE));
                estimates.computeIfAbsent(now, time -> new LinkedHashMap<>()).put(cells[0], start);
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

    private static String covered(List<Case> cases, boolean arrivals) {
        long inside = cases.stream()
                .filter(one -> {
                    Forecast forecast = arrivals ? one.withArrivals() : one.without();
                    return forecast.early() <= one.truth() && one.truth() <= forecast.late();
                })
                .count();
        return Figures.percent((double) inside / cases.size());
    }
}
