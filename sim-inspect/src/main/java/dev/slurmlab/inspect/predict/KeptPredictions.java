package dev.slurmlab.inspect.predict;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.inspect.run.ImportedInputs;
import dev.slurmlab.store.RunStore;
import dev.slurmlab.store.output.Output;
import dev.slurmlab.store.query.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The predictions for a listing's queue, made once at its import, since every question about it would play the same futures. */
public final class KeptPredictions {
    private static final String HEAD =
            "job\tat\tarrivals\tcalibrated_on\tdraws\tearly\tmedian\tlate\tat_limits\tobstacle";

    private final RunStore store;
    /** The cells of each job's line. */
    private final Map<String, List<String>> rows = new LinkedHashMap<>();

    private KeptPredictions(RunStore store) {
        this.store = store;
    }

    /** Does nothing unless the run is a whole listing with its configuration. */
    public static void make(Path run, List<Plugin> plugins, Warnings warnings) {
        try (RunStore store = RunStore.open(run)) {
            if (!ImportedInputs.isListed(store, store.ended()) || !ImportedInputs.canRebuild(store)) {
                return;
            }
            List<Prediction> queue = Predictor.at(
                            store, store.ended(), Predictor.DEFAULT_DRAWS, true, plugins, warnings)
                    .queue();
            new Output(true, Set::of).write(run.resolve(Database.PREDICTIONS), out -> {
                out.write(HEAD + "\n");
                for (Prediction one : queue) {
                    Forecast own = one.asked();
                    out.write(Joiner.on('\t')
                                    .join(
                                            one.job().displayId(),
                                            one.time(),
                                            one.arrivals(),
                                            one.calibratedOn(),
                                            own.draws(),
                                            own.early(),
                                            own.median(),
                                            own.late(),
                                            own.atLimits(),
                                            Harmless.line(own.obstacle()))
                            + "\n");
                }
            });
        } catch (InputException e) {
            warnings.warn(Location.NONE, "no start can be predicted: " + e.problem() + "; " + e.remedy());
        }
    }

    /** Empty unless they were made for that moment, and are whole. */
    public static Optional<KeptPredictions> of(Path run, RunStore store, long time) {
        Path file = run.resolve(Database.PREDICTIONS);
        if (!ImportedInputs.isListed(store, time) || !Files.isRegularFile(file)) {
            return Optional.empty();
        }
        KeptPredictions kept = new KeptPredictions(store);
        Pattern whole = Pattern.compile("[^\t]+\t" + time + "\t(true|false)(\t\\d{1,9}){2}(\t\\d{1,19}){4}\t.*");
        try {
            for (String line : Iterables.skip(Files.readAllLines(file), 1)) {
                if (!whole.matcher(line).matches()) {
                    return Optional.empty();
                }
                List<String> cells = Splitter.on('\t').limit(10).splitToList(line);
                kept.rows.put(cells.get(0), cells);
            }
        } catch (IOException e) {
            throw Output.failure(file, e);
        }
        return Optional.of(kept);
    }

    public Prediction waiting(String jobId) {
        String id = Predictor.pendingId(rows.keySet(), jobId);
        return requireNonNull(
                predictions(store.jobs(JobId.parse(id).number()).stream()).get(id));
    }

    public List<Prediction> queue() {
        try (Stream<JobRecord> present = store.jobsDuring(new TimeSpan(store.ended() - 1, store.ended() + 1))) {
            Map<String, Prediction> found = predictions(present);
            return rows.keySet().stream()
                    .map(found::get)
                    .filter(Objects::nonNull)
                    .toList();
        }
    }

    private Map<String, Prediction> predictions(Stream<JobRecord> jobs) {
        Map<String, Prediction> found = new HashMap<>();
        jobs.filter(job -> job.state() == JobState.PENDING).forEach(job -> {
            List<String> cells = rows.get(job.displayId());
            if (cells != null) {
                IntToLongFunction number = at -> Long.parseLong(cells.get(at));
                Forecast forecast = new Forecast(
                        "",
                        Integer.parseInt(cells.get(4)),
                        number.applyAsLong(5),
                        number.applyAsLong(6),
                        number.applyAsLong(7),
                        number.applyAsLong(8),
                        cells.get(9));
                found.put(
                        job.displayId(),
                        new Prediction(
                                store.ended(),
                                store.ended(),
                                job,
                                Boolean.parseBoolean(cells.get(2)),
                                Integer.parseInt(cells.get(3)),
                                forecast,
                                List.of()));
            }
        });
        return found;
    }
}
