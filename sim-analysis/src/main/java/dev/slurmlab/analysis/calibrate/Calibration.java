package dev.slurmlab.analysis.calibrate;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Json;
import dev.slurmlab.formats.sdiag.SdiagSample;
import dev.slurmlab.formats.text.TextFile;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The lines of sim.conf that describe a real controller, from its sdiag. */
public final class Calibration {
    private static final double POOR_FIT = 0.5;

    private final int samples;
    private final Optional<CycleFit> cycle;
    private final List<CallFit> calls;

    /** The files are taken in the order given. */
    public Calibration(List<Path> files, Warnings warnings) {
        List<SdiagSample> all = files.stream()
                .flatMap(file -> SdiagSample.read(TextFile.of(file)).stream())
                .toList();
        samples = all.size();
        cycle = CycleFit.of(all);
        calls = Stream.of(
                        CallFit.of("Squeue", List.of("REQUEST_JOB_INFO", "REQUEST_JOB_USER_INFO"), all),
                        CallFit.of("Scontrol", List.of("REQUEST_JOB_INFO_SINGLE"), all),
                        CallFit.of("Sacct", List.of("DBD_GET_JOBS_COND"), all))
                .flatMap(Optional::stream)
                .toList();
        if (cycle.isEmpty() && calls.isEmpty()) {
            throw new InputException(
                    Location.of(files.get(0).toString()),
                    "sdiag shows neither a backfill cycle that tested a job nor a status check",
                    "run sdiag while jobs are waiting");
        }
        if (cycle.isEmpty()) {
            warnings.warn(Location.NONE, "no backfill cycle tested a job; run sdiag while jobs are waiting");
        } else if (!(cycle.get().rSquared() >= POOR_FIT) || cycle.get().cycles() < 10) {
            warnings.warn(
                    Location.NONE,
                    "the time per job is rough; more samples, over short and long queues, would improve it");
        }
    }

    /** Settings and comments, to be appended to sim.conf. */
    public String lines() {
        StringBuilder text = new StringBuilder("# From " + Figures.count(samples, "sample") + " of sdiag.\n");
        cycle.ifPresent(fit -> text.append("# " + Figures.count(fit.cycles(), "backfill cycle") + " that tested "
                        + fit.leastDepth() + " to " + fit.mostDepth() + " jobs; R squared "
                        + Figures.decimal(fit.rSquared(), 2) + ".\n")
                .append(line("BackfillCycleMicros", fit.cycleMicros()))
                .append(line("BackfillJobMicros", fit.jobMicros())));
        for (CallFit fit : calls) {
            text.append("# " + Figures.count(fit.calls(), "call") + ", whose times may include waiting for locks.\n")
                    .append(line(fit.command() + "Micros", fit.micros()))
                    .append(Double.isNaN(fit.rate()) ? "" : line(fit.command() + "Rate", fit.rate()));
        }
        return text.toString();
    }

    public Json json() {
        Json json = Json.object()
                .put("samples", samples)
                .put(
                        "backfill",
                        cycle.map(fit -> Json.object()
                                .put("cycle_micros", fit.cycleMicros())
                                .put("job_micros", fit.jobMicros())
                                .put("cycles", fit.cycles())
                                .put("min_depth", fit.leastDepth())
                                .put("max_depth", fit.mostDepth())
                                .put("r_squared", fit.rSquared())));
        calls.forEach(fit -> json.put(
                fit.command().toLowerCase(Locale.ROOT),
                Json.object()
                        .put("micros", fit.micros())
                        .put("rate", fit.rate())
                        .put("calls", fit.calls())));
        return json;
    }

    private static String line(String key, double value) {
        return key + "="
                + BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString() + "\n";
    }
}
