package dev.slurmlab.engine.internal.views;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Allocation;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.plugin.Estimate;
import dev.slurmlab.api.plugin.Fitter;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.SelectContext;
import dev.slurmlab.api.plugin.Victim;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.nodes.NodeLoad;
import dev.slurmlab.engine.internal.nodes.NodeWeights;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The engine as a selector sees it. */
public final class SelectView extends BaseContext implements SelectContext {

    private final long killWait;
    private final NodeLoad idle;
    private final NodeWeights weights;

    public SelectView(BaseContext base, Site site, long killWait, NodeWeights weights) {
        super(base);
        this.weights = weights;
        this.killWait = killWait;

        idle = new NodeLoad(site.cluster());
    }

    @Override
    public long releaseTime(Job job) {
        if (job.expectedEnd() > now()) {
            return job.expectedEnd();
        }
        Entry entry = ((LiveJob) job).entry();
        long overTime = entry.policy().overTimeLimit;
        return overTime >= Durations.UNLIMITED
                ? now() + Math.min(entry.timeLimit(), Durations.YEAR)
                : Math.max(now() + 1, job.expectedEnd() + overTime + killWait);
    }

    @Override
    public @Nullable List<NodeMask> weightTiers() {
        return weights.tiers();
    }

    @Override
    public Fitter fitter(Demand demand, PlacementRule rule) {
        return new RuleFitter(demand, rule);
    }

    /** Answers every question by showing the rule a supposed occupancy. */
    private final class RuleFitter implements Fitter {
        private final Demand demand;
        private final PlacementRule rule;

        RuleFitter(Demand demand, PlacementRule rule) {
            this.demand = demand;
            this.rule = rule;
        }

        @Override
        public boolean canEverRun(NodeMask candidates) {
            return rule.place(demand, candidates, idle) != null;
        }

        @Override
        public @Nullable Allocation place(NodeMask candidates, List<Victim> victims) {
            NodeLoad free = nodeTable.load.without(victims);
            return rule.place(demand, candidates, free);
        }

        @Override
        public long willRun(
                NodeMask candidates, List<Victim> victims, long trialTime, long giveUpAfter, Estimate answer) {
            Allocation allocation = place(candidates, List.of());
            if (allocation == null && !victims.isEmpty()) {
                allocation = place(candidates, victims);
            }
            if (allocation != null) {
                answer.set(allocation);
                return now();
            }
            return giveUpAfter <= now() ? Times.NEVER : afterReleases(candidates, giveUpAfter, answer);
        }

        private long afterReleases(NodeMask candidates, long giveUpAfter, Estimate answer) {
            NodeLoad free = new NodeLoad(nodeTable.load);
            for (LiveJob job : nodeTable.running()) {
                if (job.expectedEnd() > giveUpAfter) {
                    break;
                }
                if (job.run().nodes().intersects(candidates)) {
                    free.remove(job, true);
                    Allocation allocation = rule.place(demand, candidates, free);
                    if (allocation != null) {
                        answer.set(allocation);
                        return releaseTime(job);
                    }
                }
            }
            return Times.NEVER;
        }
    }
}
