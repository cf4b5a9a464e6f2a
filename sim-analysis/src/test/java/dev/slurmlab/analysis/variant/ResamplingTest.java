package dev.slurmlab.analysis.variant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ResamplingTest {
    private static final long WEEK = 7 * 86_400;

    /** Four whole weeks and a job; week N has N + 1 jobs, of user N. */
    private static final Workload JOBS = Workload.of(IntStream.rangeClosed(0, 4)
            .boxed()
            .flatMap(week -> IntStream.rangeClosed(0, week % 4)
                    .mapToObj(job -> Submission.builder(
                                    week * WEEK + job * 3600L,
                                    JobRequest.builder("u" + week)
                                            .dependency(job == 1 ? "singleton" : "")
                                            .build(),
                                    60)
                            .build()))
            .toList());

    private static List<Submission> drawn(Resampling way, long seed) {
        return way.apply(JOBS, seed).events().map(Submission.class::cast).toList();
    }

    @Property(seed = "1", tries = 30)
    void eachWeekIsAWholeWeekOfTheOriginal(@ForAll long seed) {
        List<Submission> jobs = drawn(Resampling.WEEKS, seed);

        assertThat(jobs)
                .isSortedAccordingTo(Comparator.comparingLong(Submission::time))
                .isEqualTo(drawn(Resampling.WEEKS, seed));
        assertThat(jobs.stream()
                        .collect(Collectors.groupingBy(job -> job.time() / WEEK))
                        .values())
                .hasSize(5)
                .allSatisfy(week -> assertThat(week)
                        .extracting(job -> job.request().user())
                        .containsOnly(week.get(0).request().user())
                        .hasSize(Integer.parseInt(week.get(0).request().user().substring(1)) % 4 + 1));
    }

    @ParameterizedTest
    @EnumSource(names = {"WEEKS", "USERS"})
    void drawsDifferAndKeepTheLoadOnAverage(Resampling way) {
        IntSummaryStatistics sizes =
                IntStream.range(0, 500).map(seed -> drawn(way, seed).size()).summaryStatistics();

        assertThat(sizes.getAverage()).isCloseTo(11, within(0.4));
        assertThat(sizes.getMax() - sizes.getMin()).isGreaterThan(5);
    }

    @Test
    void saysWhatIsLostAndWhatIsTooShort() {
        List<String> warnings = new ArrayList<>();
        Resampling.WEEKS.check(JOBS, (place, message) -> warnings.add(message));

        assertThat(warnings).singleElement().asString().contains("lose their dependencies", "3 events");
        assertThatThrownBy(() -> Resampling.WEEKS.check(
                        Workload.of(JOBS.events().limit(2).toList()), Warnings.IGNORE))
                .hasMessageContaining("too short");
    }
}
