package dev.slurmlab.select.common.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.site.Switch;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SwitchTreeTest {
    private static Switch leaf(String name, String... nodes) {
        return new Switch(name, List.of(nodes), List.of());
    }

    private static Switch above(String name, String... switches) {
        return new Switch(name, List.of(), List.of(switches));
    }

    private static SwitchTree tree(Switch... switches) {
        return new FakeEngine(FakeEngine.nodes(3, node -> 1), switches).space.treeOf(0);
    }

    @Test
    void countsLevelsAndLinksInAnUnevenTree() {
        SwitchTree tree = tree(
                above("top", "middle", "c"),
                above("middle", "a", "b"),
                leaf("a", "n0"),
                leaf("b", "n1"),
                leaf("c", "n2", "elsewhere"));
        assertThat(IntStream.range(0, 5).map(tree::level)).containsExactly(2, 1, 0, 0, 0);
        assertThat(tree.distance(2, 3)).isEqualTo(2);
        assertThat(tree.distance(2, 4)).isEqualTo(3);
        assertThat(tree.nodes(0).countIn(NodeMask.all(3).words())).isEqualTo(3);
    }

    @Test
    void refusesLoopsAndUnknownSwitches() {
        assertThatThrownBy(() -> tree(above("a", "b"), above("b", "a"))).hasMessageContaining("lies beneath itself");
        assertThatThrownBy(() -> tree(above("a", "b"))).hasMessageContaining("there is no switch b");
    }
}
