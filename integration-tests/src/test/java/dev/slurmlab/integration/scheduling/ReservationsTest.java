package dev.slurmlab.integration.scheduling;

import static dev.slurmlab.integration.scheduling.Examples.nodes;
import static dev.slurmlab.integration.scheduling.Examples.run;
import static dev.slurmlab.integration.scheduling.Examples.starts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.result.JobState;
import dev.slurmlab.testkit.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reservations that recur, float, change or are deleted. */
class ReservationsTest {
    private static Scenario reserved(String options) {
        return nodes(1).command("0", "scontrol create reservation ReservationName=r Users=bob Nodes=n1 " + options);
    }

    @ParameterizedTest
    @CsvSource({"HOURLY, 4200", "DAILY, 87000", "WEEKDAY, 87000", "WEEKEND, 432600", "WEEKLY, 605400"})
    void aRecurringReservationComesBack(String flag, String start) {
        assertThat(starts(reserved("StartTime=now+600 Duration=10 Flags=" + flag)
                        .job("30:00", "1:00", "--uid=bob --reservation=r -t 5")))
                .isEqualTo(start);
    }

    @Test
    void aRunWaitsForAFirstOccurrenceThatIsWeeksAway() {
        Scenario scenario = reserved("StartTime=now+20days Duration=10 Flags=DAILY")
                .job("0", "1:00", "--uid=bob --reservation=r -t 5");

        assertThat(scenario.run().job(1).state()).isEqualTo(JobState.COMPLETED);
    }

    @ParameterizedTest
    @CsvSource({"10, 0", "11, 1200"})
    void anOutsiderMayTouchAReservationButNotOverlapIt(int minutes, String start) {
        assertThat(starts(reserved("StartTime=now+600 Duration=10").job("0", "1:00", "-t " + minutes)))
                .isEqualTo(start);
    }

    /** There are enough reservations for backfill to remember what they leave. The main pass still overtakes a job that names no nodes. */
    @ParameterizedTest
    @CsvSource({"22.05, -w n[1-2], 0 1560 2160", "26.05, -w n[1-2], 0 1560 2160", "22.05, -N 2, 0 35160 1200"})
    void backfillHoldsAGapThatDeletionsOpen(String release, String size, String starts) {
        Scenario scenario = nodes(2).set("SlurmVersion=" + release, "SchedulerType=sched/backfill");
        for (int i = 0; i < 30; i++) {
            scenario = scenario.command(
                    "0",
                    "scontrol create reservation ReservationName=r%d Users=bob Nodes=n1 StartTime=now+%d Duration=5"
                            .formatted(i, 60 + 1200 * i));
        }
        for (int i = 2; i < 5; i++) {
            scenario = scenario.command("1:40", "scontrol delete ReservationName=r" + i);
        }
        assertThat(starts(scenario.job("0", "20:00", "-w n2 -t 25")
                        .job("0", "10:00", size + " --exclusive -t 50")
                        .job("3:20", "55:00", "-w n2 -t 60")))
                .isEqualTo(starts);
    }

    @Test
    void aFloatingReservationKeepsLongJobsOffForGood() {
        assertThat(starts(reserved("StartTime=now+600 Duration=10 Flags=TIME_FLOAT")
                        .job("30:30", "1:00", "-t 11")
                        .job("30:30", "1:00", "-t 10")))
                .isEqualTo("-1 1830");
    }

    @ParameterizedTest
    @CsvSource({"0, 10:30", "5, 15:30"})
    void insidersAreKilledAfterResvOverRun(int minutes, String end) {
        run(reserved("StartTime=now Duration=10")
                        .set("ResvOverRun=" + minutes)
                        .job("0", "60:00", "--uid=bob --reservation=r -t 90"))
                .assertTimeline("1 0:00 " + end + " n1 TIMEOUT", 0);
    }

    @ParameterizedTest
    @CsvSource({"OVERLAP, -1 90", "NO_HOLD_JOBS_AFTER_END, 90 90"})
    void deletionFreesTheNodesAndStrandsTheInsiders(String flag, String expected) {
        assertThat(starts(reserved("StartTime=now+600 Duration=10 Flags=" + flag)
                        .job("0", "1:00", "--uid=bob --reservation=r -t 5")
                        .job("0", "1:00", "-t 60")
                        .command("1:30", "scontrol delete ReservationName=r")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Nodes=n1 Flags=WEEKDAY,WEEKEND | recurs in one way only
            TRES=cpu=4                     | reserves nothing
            """)
    void aReservationThatCannotBeFollowedGetsAWarning(String options, String warning) {
        assertThat(Examples.warnings(nodes(1).set("SlurmVersion=23.02")
                        .command("0", "scontrol create reservation Users=bob StartTime=now Duration=1 " + options)
                        .job("0", "5:00", "-t 5")))
                .anyMatch(text -> text.contains(warning));
    }

    @Test
    void aReservationInUseIsNotDeleted() {
        assertThat(Examples.warnings(reserved("StartTime=now Duration=10")
                        .job("0", "5:00", "--uid=bob --reservation=r -t 5")
                        .command("1:30", "scontrol delete ReservationName=r")))
                .anyMatch(warning -> warning.contains("in use"));
    }

    @Test
    void anUpdateMovesAReservationAndAddsToItsFlags() {
        assertThat(starts(reserved("StartTime=now+600 Duration=10 Flags=HOURLY")
                        .command("1:00", "scontrol update ReservationName=r StartTime=now+60 Flags=OVERLAP")
                        .job("30:00", "1:00", "--uid=bob --reservation=r -t 5")))
                .isEqualTo("3720");
    }
}
