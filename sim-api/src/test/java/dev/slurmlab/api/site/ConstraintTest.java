package dev.slurmlab.api.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.NodeMask;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConstraintTest {
    private static final Map<String, NodeMask> FEATURES =
            Map.of("a", NodeMask.of(4, 0, 1), "b", NodeMask.of(4, 1, 2), "c", NodeMask.of(4, 2, 3));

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
        assertThatThrownBy(() -> Constraint.parse(text, FEATURES, 4)).isInstanceOf(InputException.class);
    }
}
