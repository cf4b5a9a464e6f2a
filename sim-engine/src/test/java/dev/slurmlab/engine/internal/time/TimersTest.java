package dev.slurmlab.engine.internal.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class TimersTest {
    private final Clock clock = new Clock(
            Site.builder(new Cluster(List.of(Node.builder("n1").build()), List.of(), List.of()))
                    .build(),
            OptionalLong.empty(),
            0,
            new Latencies(1));
    private final Timers timers = new Timers(clock);
    private final List<String> fired = new ArrayList<>();

    @Test
    void tiesGoToTheTimerThatWasSetFirst() {
        long now = clock.now();
        timers.at(now + 2, () -> fired.add("late"));
        timers.at(now + 1, () -> fired.add("first"));
        timers.inBackground(now + 1, () -> fired.add("second"));
        clock.advanceTo(now + 1);
        timers.fire();
        assertThat(fired).containsExactly("first", "second");
        assertThat(timers.next()).isEqualTo(now + 2);
    }

    @Test
    void aTimerSetForThePastFiresInTheSameSecond() {
        timers.at(clock.now(), () -> timers.at(0, () -> fired.add("nested")));
        timers.fire();
        assertThat(fired).containsExactly("nested");
        assertThat(timers.anyAwaited()).isFalse();
    }

    @Test
    void neitherACancelledNorABackgroundTimerKeepsTheRunGoing() {
        Timers.Timer timer = timers.at(clock.now() + 1, () -> fired.add("cancelled"));
        timers.inBackground(clock.now() + 5, () -> {});
        assertThat(timers.anyAwaited()).isTrue();
        timer.cancel();
        timer.cancel();
        assertThat(timers.anyAwaited()).isFalse();
        assertThat(timers.next()).isEqualTo(clock.now() + 5);
    }

    @Test
    void periodicChecksKeepThePhaseOfTheControllersStart() {
        assertThat(clock.checkFrom(clock.began + 31)).isEqualTo(clock.began + 60);
        assertThat(clock.checkFrom(clock.began + 30)).isEqualTo(clock.began + 30);
        assertThat(clock.checkFrom(Times.NEVER)).isEqualTo(Times.NEVER);
    }
}
