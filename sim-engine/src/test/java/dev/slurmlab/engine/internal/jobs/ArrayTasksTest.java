package dev.slurmlab.engine.internal.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slurmlab.engine.internal.terms.Refused;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArrayTasksTest {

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
}
