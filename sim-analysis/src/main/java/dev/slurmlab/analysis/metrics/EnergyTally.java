package dev.slurmlab.analysis.metrics;

import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.formats.energy.Energy;
import dev.slurmlab.formats.energy.Footprint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Works out what a machine used beside its jobs: all that it would if it stood idle, less their shares and the time that nodes were off. */
final class EnergyTally {
    private final Energy energy;
    private Footprint notIdle = Footprint.NONE;

    /** Times off that may reach past the run's end, which is not known yet. */
    private final List<Map.Entry<String, TimeSpan>> open = new ArrayList<>();

    private int settleAt;

    EnergyTally(Energy energy) {
        this.energy = energy;
    }

    void add(JobRecord job, List<TimeSpan> running, TimeSpan counted, Sums amounts) {
        Energy.Draw draw = running.isEmpty() ? new Energy.Draw(0, 0, 0) : energy.of(job);
        for (TimeSpan whole : running) {
            TimeSpan span = within(whole, counted);
            Footprint own = energy.over(span, draw);
            amounts.add(Amount.JOULES, Math.rint(own.joules()))
                    .add(Amount.CO2_MILLIGRAMS, Math.rint(1e3 * own.grams()))
                    .add(Amount.COST, Math.rint(1e6 * own.money()));
            notIdle = notIdle.plus(energy.over(span, new Energy.Draw(draw.idleWatts(), draw.idleWatts(), draw.wear())));
        }
    }

    /** {@code soFar} is the part of the run that is known to count. */
    void poweredDown(String node, TimeSpan span, TimeSpan soFar) {
        open.add(Map.entry(node, span));
        if (open.size() > settleAt) {
            open.stream()
                    .filter(off -> off.getValue().end() <= soFar.end())
                    .forEach(off -> notIdle = notIdle.plus(saved(off, soFar)));
            open.removeIf(off -> off.getValue().end() <= soFar.end());
            settleAt = 2 * open.size();
        }
    }

    private Footprint saved(Map.Entry<String, TimeSpan> off, TimeSpan run) {
        return energy.over(within(off.getValue(), run), energy.saving(off.getKey()));
    }

    private static TimeSpan within(TimeSpan span, TimeSpan bounds) {
        long start = Math.max(span.start(), bounds.start());
        return new TimeSpan(start, Math.max(start, Math.min(span.end(), bounds.end())));
    }

    /** The figures of the machine as a whole, by the keys of their metrics; those that the site does not give are absent. */
    Map<String, Double> idle(TimeSpan run) {
        energy.requireCovers(run);
        Footprint idle = energy.over(run, energy.baseline())
                .minus(open.stream().map(off -> saved(off, run)).reduce(notIdle, Footprint::plus));
        Map<String, Double> figures = new TreeMap<>();
        figures.put(
                Metric.IDLE_ENERGY.key(),
                energy.hasWatts() ? Math.max(0, idle.joules()) / Footprint.JOULES_PER_KWH : Double.NaN);
        figures.put(Metric.IDLE_CO2.key(), energy.hasCarbon() ? idle.grams() / 1e3 : Double.NaN);
        figures.put(Metric.IDLE_COST.key(), energy.hasCost() ? idle.money() : Double.NaN);
        figures.put(Metric.HARDWARE_PRICE.key(), energy.hardwarePrice());
        figures.values().removeIf(value -> value.isNaN());
        return figures;
    }
}
