package dev.slurmlab.engine;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.PriorityContext;

/** The engine as a priority plugin sees it. */
final class PriorityView extends BaseContext implements PriorityContext {
    PriorityView(Controller controller) {
        super(controller);
    }

    @Override
    public void endUsagePeriod(double decay) {
        for (LiveJob job : controller.limits.endPeriod(decay, controller.nodes.running())) {
            controller.lifecycle.killAtCheck(job, now());
        }
    }

    @Override
    public long initialUsageTime() {
        boolean given = site().accounts().associations().stream().anyMatch(one -> one.initialUsage() > 0);
        return given ? controller.bounds.usageTime() : Times.UNKNOWN;
    }

    @Override
    public void resetUsage() {
        controller.limits.reset();
    }
}
