package dev.slurmlab.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobIdTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            12              | 12 | 1 | -1 | -1
            12_3            | 12 | 1 | 3  | -1
            12_[4-10:3,15%2]| 12 | 4 | 15 | -1
            12_[1,3,5...    | 12 | 3 | 5  | -1
            12+1            | 12 | 1 | -1 | 1
            12_x            | -1 | 1 | -1 | -1
            """)
    void readsWhatSacctShows(String text, long number, long count, long lastTask, long component) {
        JobId id = JobId.parse(text);
        assertThat(List.of(id.number(), id.count(), id.lastTask(), id.component()))
                .containsExactly(number, count, lastTask, component);
    }

    @Test
    void aRangeIsReadWholeOrNotAtAll() {
        assertThat(TaskRange.parse("4-10:03")).contains(new TaskRange(4, 10, 3));
        assertThat(Stream.of("", "4-", "4-10:0", "4-10:00", "4,5", "4%2").map(TaskRange::parse))
                .allMatch(Optional::isEmpty);
    }
}
