package dev.slurmlab.engine.internal.running;

import dev.slurmlab.engine.internal.admission.Admission;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Cancels the jobs whose owners give up on them some time after submitting. */
public final class Cancellations {
    private final Clock clock;
    private final Timers timers;
    private final Lifecycle lifecycle;

    /** By family; or by job, where only those tasks of a history's array were cancelled. */
    private final Map<Object, Timers.Timer> due = new HashMap<>();

    public Cancellations(Admission admission, Clock clock, Timers timers, Lifecycle lifecycle) {
        this.clock = clock;
        this.timers = timers;
        this.lifecycle = lifecycle;
        admission.accepted.connect(
                news -> news.job().submission.cancelAfter().ifPresent(seconds -> expect(news.job(), seconds)));
        lifecycle.retired.connect(this::forget);
    }

    private void expect(LiveJob job, long seconds) {
        boolean alone = job.submission.arrayJob() > 0;
        due.put(alone ? job : job.family, timers.at(clock.now() + seconds, () -> {
            for (LiveJob member : alone ? List.of(job) : List.copyOf(job.family.members)) {
                lifecycle.cancel(member, member.identity.user().uid());
            }
        }));
    }

    private void forget(LiveJob job) {
        if (!due.isEmpty()) {
            Stream.of(due.remove(job), job.family.members.isEmpty() ? due.remove(job.family) : null)
                    .filter(Objects::nonNull)
                    .forEach(Timers.Timer::cancel);
        }
    }
}
