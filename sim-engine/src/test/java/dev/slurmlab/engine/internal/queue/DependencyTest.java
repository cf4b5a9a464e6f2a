package dev.slurmlab.engine.internal.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.terms.Refused;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Latencies;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DependencyTest {

    @Test
    void aDependencyHasATermForEachJob() {
        assertThat(dependency("afterok:1:2_3,after:4+5,singleton,6").terms())
                .containsExactly(
                        new Dependency.Term(Dependency.Type.AFTEROK, null, LiveJob.NO_TASK, 0),
                        new Dependency.Term(Dependency.Type.AFTEROK, null, 3, 0),
                        new Dependency.Term(Dependency.Type.AFTER, null, LiveJob.NO_TASK, 300),
                        new Dependency.Term(Dependency.Type.SINGLETON, null, LiveJob.NO_TASK, 0),
                        new Dependency.Term(Dependency.Type.AFTERANY, null, LiveJob.NO_TASK, 0));
        assertThat(dependency("after:1?after:2").any()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "after",
                "after:",
                "after:x",
                "before:1",
                "singleton:1",
                "after:1,after:2?after:3",
                "after:1,",
                "after:1+2+3",
                "after:1_[2-3]"
            })
    void aBadDependencyIsRefused(String text) {
        assertThatThrownBy(() -> dependency(text)).hasMessage(Refused.DEPENDENCY);
    }

    private static Dependency dependency(String text) {
        Site site = Site.builder(new Cluster(List.of(Node.builder("n1").build()), List.of(), List.of()))
                .build();
        Clock clock = new Clock(site, OptionalLong.empty(), 0, new Latencies(1));
        return Dependency.parse(text, new JobTable(Settings.NONE, clock), false);
    }
}
