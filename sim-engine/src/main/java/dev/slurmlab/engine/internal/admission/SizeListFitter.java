package dev.slurmlab.engine.internal.admission;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.Victim;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Answers for a job that accepts only some numbers of nodes: the first of them that fits, or fits soonest. */
record SizeListFitter(List<Fitter> sizes) implements Fitter {
    @Override
    public boolean canEverRun(NodeMask candidates) {
        return sizes.stream().anyMatch(size -> size.canEverRun(candidates));
    }

    @Override
    public boolean mayFitNow(NodeMask candidates) {
        return sizes.stream().anyMatch(size -> size.mayFitNow(candidates));
    }

    @Override
    public @Nullable Allocation place(NodeMask candidates, List<Victim> victims) {
        return sizes.stream()
                .map(size -> size.place(candidates, victims))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    @Override
    public long willRun(NodeMask candidates, List<Victim> victims, long trialTime, long giveUpAfter, Estimate answer) {
        long earliest = Times.NEVER;
        Estimate trial = new Estimate(candidates.size());
        for (Fitter size : sizes) {
            long time = size.willRun(candidates, victims, trialTime, giveUpAfter, trial);
            if (time < earliest && time <= giveUpAfter) {
                earliest = time;
                answer.nodes().copyFrom(trial.nodes());
                answer.charge(trial.cpus(), trial.memory());
            }
        }
        return earliest;
    }
}
