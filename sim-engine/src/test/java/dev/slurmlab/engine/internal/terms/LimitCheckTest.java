package dev.slurmlab.engine.internal.terms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Limit;
import org.junit.jupiter.api.Test;

class LimitCheckTest {
    private final LimitUsage usage = new LimitUsage(1, true, true);

    private LimitCheck check(Limit limit, long value) {
        return new LimitCheck(limit, Tres.CPU, 0, value, usage, "", "");
    }

    @Test
    void everyLimitHasAStage() {
        assertThat(LimitCheck.ORDER).containsExactlyInAnyOrder(Limit.values());
    }

    @Test
    void aGroupLimitCountsWhatRunsAndMayBeReachedExactly() {
        usage.allocated[0] = 6;
        LimitCheck cpus = check(Limit.GRP_TRES, 8);
        assertThat(cpus.fails(2, 60, 1, false, false)).isFalse();
        assertThat(cpus.fails(3, 60, 1, false, false)).isTrue();
        assertThat(cpus.failsAlone(3, 60, 1)).isFalse();
    }

    @Test
    void onlyASafeBudgetMustCoverTheWholeJob() {
        usage.used[0] = 60 * 90;
        LimitCheck budget = check(Limit.GRP_TRES_MINS, 100);
        assertThat(budget.fails(2, 6, 1, false, false)).isFalse();
        assertThat(budget.fails(2, 6, 1, true, false)).isTrue();
        assertThat(budget.fails(2, 5, 1, true, false)).isFalse();
    }

    @Test
    void aSpentBudgetSparesAQosThatChargesNothing() {
        usage.used[0] = 60 * 100;
        LimitCheck budget = check(Limit.GRP_TRES_MINS, 100);
        assertThat(budget.fails(1, 1, 1, false, false)).isTrue();
        assertThat(budget.fails(1, 1, 1, false, true)).isFalse();
    }

    @Test
    void aSharedNodeCountsOnce() {
        assertThat(usage.addNodes(NodeMask.of(4, 0, 1), 1)).isEqualTo(2);
        assertThat(usage.newNodes(NodeMask.of(4, 1, 2))).isEqualTo(1);
        assertThat(usage.addNodes(NodeMask.of(4, 1, 2), 1)).isEqualTo(1);
        assertThat(usage.addNodes(NodeMask.of(4, 0, 1), -1)).isEqualTo(-1);
    }
}
