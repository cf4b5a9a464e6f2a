package dev.slurmlab.engine.internal.views;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.PriorityContext;
import dev.slurmlab.api.plugin.SiteFactor;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.time.Bounds;
import java.util.Optional;

/** The engine as a priority plugin sees it. */
public final class PriorityView extends BaseContext implements PriorityContext {
    private final Bounds bounds;
    private final LimitKeeper limits;
    private final boolean wholeNodes;

    private final Optional<SiteFactor> siteFactor;

    public PriorityView(
            BaseContext base, Bounds bounds, LimitKeeper limits, Optional<SiteFactor> siteFactor, boolean wholeNodes) {
        super(base);
        this.wholeNodes = wholeNodes;
        this.siteFactor = siteFactor;
        this.bounds = bounds;
        this.limits = limits;
    }

    @Override
    public void endUsagePeriod(double decay) {
        limits.endPeriod(decay, nodeTable.running());
    }

    @Override
    public long initialUsageTime() {
        boolean given = site().accounts().associations().stream().anyMatch(one -> one.initialUsage() > 0);
        return given ? bounds.usageTime() : Times.UNKNOWN;
    }

    @Override
    public void resetUsage() {
        limits.reset();
    }

    @Override
    public Optional<SiteFactor> siteFactor() {
        return siteFactor;
    }

    @Override
    public boolean allocatesWholeNodes() {
        return wholeNodes;
    }
}
