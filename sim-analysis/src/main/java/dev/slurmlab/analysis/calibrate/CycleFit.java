package dev.slurmlab.analysis.calibrate;

import dev.slurmlab.formats.sdiag.SdiagSample;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.math3.stat.regression.SimpleRegression;

/**
 * A backfill cycle's microseconds as a line in the number of jobs that it tested.
 *
 * @param rSquared the share of the variance that the line explains; NaN if the cycles are all of one depth
 */
record CycleFit(double cycleMicros, double jobMicros, int cycles, long leastDepth, long mostDepth, double rSquared) {
    private static final int ENOUGH = 3;

    /** {@code when} keeps apart two cycles of one size and length, while a cycle that two samples show counts once. */
    private record Cycle(double when, double tested, double micros) {
        boolean isKnown() {
            return tested > 0 && micros > 0;
        }
    }

    static Optional<CycleFit> of(List<SdiagSample> samples) {
        Set<Cycle> cycles = new LinkedHashSet<>();
        samples.stream()
                .filter(sample -> !sample.isMidCycle())
                .map(sample -> cycle(sample, SdiagSample.LAST_TESTED, SdiagSample.LAST_MICROS))
                .filter(Cycle::isKnown)
                .forEach(cycles::add);
        if (cycles.size() < ENOUGH) {
            // A busy controller is nearly always in mid-cycle, and then only its means can be used.
            samples.stream()
                    .map(sample -> cycle(sample, SdiagSample.MEAN_TESTED, SdiagSample.MEAN_MICROS))
                    .filter(Cycle::isKnown)
                    .forEach(cycles::add);
        }
        return cycles.isEmpty() ? Optional.empty() : Optional.of(fit(cycles));
    }

    private static Cycle cycle(SdiagSample sample, String tested, String micros) {
        return new Cycle(sample.get(SdiagSample.LAST_WHEN), sample.get(tested), sample.get(micros));
    }

    private static CycleFit fit(Set<Cycle> cycles) {
        SimpleRegression line = new SimpleRegression();
        cycles.forEach(cycle -> line.addData(cycle.tested(), cycle.micros()));
        DoubleSummaryStatistics depths =
                cycles.stream().mapToDouble(Cycle::tested).summaryStatistics();
        // A narrow range of depths cannot tell the fixed part from the rest, and neither may be negative.
        boolean usable = cycles.size() >= ENOUGH
                && depths.getMax() >= 2 * depths.getMin()
                && line.getSlope() > 0
                && line.getIntercept() >= 0;
        double fixed = usable ? line.getIntercept() : 0;
        double perJob = usable
                ? line.getSlope()
                : cycles.stream().mapToDouble(Cycle::micros).sum() / depths.getSum();
        double residual = cycles.stream()
                .mapToDouble(cycle -> StrictMath.pow(cycle.micros() - fixed - perJob * cycle.tested(), 2))
                .sum();
        double explained = depths.getMax() > depths.getMin() ? 1 - residual / line.getTotalSumSquares() : Double.NaN;
        return new CycleFit(fixed, perJob, cycles.size(), (long) depths.getMin(), (long) depths.getMax(), explained);
    }
}
