package dev.slurmlab.analysis.validate;

import dev.slurmlab.analysis.metrics.Metric;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Json;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;

/** One figure of the history beside the mean and the extremes of the replays. What is unknown is NaN. */
public record Gap(double real, double replayed, double least, double most) {
    /** From this error on, a ratio is easier to read than a percentage. */
    private static final double MANIFOLD = 9;

    public static Gap of(double real, DoubleStream replays) {
        DoubleSummaryStatistics seeds = replays.filter(Double::isFinite).summaryStatistics();
        return seeds.getCount() == 0
                ? new Gap(real, Double.NaN, Double.NaN, Double.NaN)
                : new Gap(real, seeds.getAverage(), seeds.getMin(), seeds.getMax());
    }

    /** The replays' error as a share of the real figure. */
    double error() {
        return replayed == real ? 0 : replayed / real - 1;
    }

    boolean isWithinSpread() {
        return least <= real && real <= most;
    }

    /** The real figure, the replays' mean, their range and the error. */
    List<String> cells(Metric metric) {
        return List.of(
                metric.format(real),
                metric.format(replayed),
                metric.format(least) + " to " + metric.format(most),
                metric.unit() == Metric.Unit.SHARE && !Double.isNaN(error())
                        ? metric.formatChange(real, replayed - real)
                        : errorText());
    }

    public String errorText() {
        return error() >= MANIFOLD && real > 0
                ? Figures.count(replayed / real) + "x"
                : Figures.signed(Figures.percent(error()));
    }

    Json json() {
        return Json.object()
                .put("real", real)
                .put("simulated", replayed)
                .put("min", least)
                .put("max", most)
                .put("error", error());
    }
}
