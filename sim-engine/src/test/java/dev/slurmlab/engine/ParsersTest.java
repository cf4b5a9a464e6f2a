package dev.slurmlab.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Constraint;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.jobs.ArrayTasks;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.queue.Dependency;
import dev.slurmlab.engine.internal.terms.Refused;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The options that the controller reads itself: --array, --constraint and --dependency. */
class ParsersTest {
    private static final Map<String, NodeMask> FEATURES =
            Map.of("a", NodeMask.of(4, 0, 1), "b", NodeMask.of(4, 1, 2), "c", NodeMask.of(4, 2, 3));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3          | 1 | 3
            0-4%2      | 5 | 0-4%2
            1-9:4      | 3 | 1-9:4
            [5,1-2,2]  | 3 | 1-2,5
            """)
    void anArrayIsCountedAndWrittenAsSqueueDoes(String text, int count, String shown) {
        ArrayTasks tasks = new ArrayTasks(text, 10);

        assertThat(tasks.remaining()).isEqualTo(count);
        assertThat(tasks.describe()).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10", "3-1", "1-5:0", "1,", "1%", "a", "-1", "99999999999"})
    void aBadArrayIsRefused(String text) {
        assertThatThrownBy(() -> new ArrayTasks(text, 10)).hasMessageStartingWith(Refused.ARRAY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            a&b       ; [1]          ; 0 ; 0
            a,b       ; [1]          ; 0 ; 0
            a|c       ; [0, 1, 2, 3] ; 0 ; 0
            a|b&c     ; [2]          ; 0 ; 0
            a|(b&c)   ; [0, 1, 2]    ; 0 ; 0
            [a|c]&b   ; [1, 2]       ; 2 ; 0
            a*2&b*1   ; [0, 1, 2, 3] ; 0 ; 2
            [a*2&c*1] ; [0, 1, 2, 3] ; 0 ; 3
            """)
    void aConstraintIsReadFromLeftToRight(String text, String nodes, int alternatives, int leastNodes) {
        Constraint constraint = Constraint.parse(text, FEATURES, 4);

        assertThat(constraint.nodes()).hasToString(nodes);
        assertThat(constraint.alternatives()).hasSize(alternatives);
        assertThat(constraint.leastNodes()).isEqualTo(leastNodes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"d", "a&", "(a", "((a))", "[a|b]&[a|c]", "[a&b]", "[a*1&b]", "a*0", "(a*2)", "a]"})
    void aBadConstraintIsRefused(String text) {
        assertThatThrownBy(() -> Constraint.parse(text, FEATURES, 4)).hasMessageStartingWith(Refused.FEATURE);
    }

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
            strings = {"after", "after:", "after:x", "before:1", "singleton:1", "after:1,after:2?after:3", "after:1,"})
    void aBadDependencyIsRefused(String text) {
        assertThatThrownBy(() -> dependency(text)).hasMessage(Refused.DEPENDENCY);
    }

    private static Dependency dependency(String text) {
        Site site = Site.builder(new Cluster(List.of(Node.builder("n1").build()), List.of(), List.of()))
                .build();
        Clock clock = new Clock(site, OptionalLong.empty(), 0, 1);
        return Dependency.parse(text, new JobTable(Settings.NONE, clock), false);
    }
}
