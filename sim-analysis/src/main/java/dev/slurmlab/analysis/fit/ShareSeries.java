package dev.slurmlab.analysis.fit;

import com.google.common.collect.Lists;
import com.google.common.primitives.Floats;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The fair-share factor that each user would have had over the real history, under one half-life and method. */
final class ShareSeries {
    private static final int MOST_STEPS = 2000;
    private static final long MOST_FACTORS = 4_000_000;

    final long halfLife;
    final boolean classic;

    private final long from;
    private final long step;
    private final Map<List<String>, Integer> associations = new HashMap<>();
    private final List<float[]> factors = new ArrayList<>();

    /** Has the priority plugin watch the jobs being placed as they really ran. */
    ShareSeries(RunInputs inputs, Evidence evidence, long halfLife, boolean classic) {
        this.halfLife = halfLife;
        this.classic = classic;
        Window window = inputs.workload().window().orElseThrow();
        from = window.from();
        long steps = Math.max(
                10,
                Math.min(
                        MOST_STEPS,
                        MOST_FACTORS
                                / Math.max(1, evidence.accounts.associations().size())));
        step = SlurmDefaults.PRIORITY_CALC_PERIOD
                * (window.counted().length() / steps / SlurmDefaults.PRIORITY_CALC_PERIOD + 1);
        Site site = Evidence.withAccounting(inputs.site());
        site = site.toBuilder()
                .settings(site.settings()
                        .with("PriorityType", "priority/multifactor")
                        .with("PriorityWeightFairshare", "1")
                        .with("PriorityDecayHalfLife", Durations.format(halfLife))
                        .with("PriorityCalcPeriod", Long.toString(step / 60)))
                .build();
        site = classic ? Evidence.append(site, "PriorityFlags", "NO_FAIR_TREE") : site;
        Workload placed = Workload.of(
                inputs.workload()::events,
                inputs.workload().origin(),
                Optional.of(new Window(window.since(), window.until(), window.until(), window.stop())));
        try (Simulation simulation = inputs.withSite(site)
                .withWorkload(placed)
                .simulation()
                .warnings(Warnings.IGNORE)
                .build()) {
            List<Association> all = simulation.state().site().accounts().associations();
            for (int i = 0; i < all.size(); i++) {
                associations.putIfAbsent(List.of(all.get(i).user(), all.get(i).account()), i);
                associations.putIfAbsent(List.of(all.get(i).user()), i);
            }
            for (long time = from + step / 2; time < window.until() && simulation.runUntil(time); time += step) {
                factors.add(Floats.toArray(Lists.transform(simulation.state().shares(), Share::fairShare)));
            }
        }
    }

    double of(Observed job, long time) {
        int association = associations.getOrDefault(
                List.of(job.user(), job.account()), associations.getOrDefault(List.of(job.user()), -1));
        float[] then = factors.isEmpty()
                ? new float[0]
                : factors.get((int) Math.max(0, Math.min(factors.size() - 1, (time - from) / step)));
        return association >= 0 && association < then.length && Float.isFinite(then[association])
                ? then[association]
                : 0;
    }
}
