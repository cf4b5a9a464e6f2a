package dev.slurmlab.analysis.variant;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.inspect.run.JobEvents;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Multiplies the number of some jobs, by submitting an even sample of them again. Each copy comes with a later event, so the
 * rhythm of arrivals is kept without doubling their bursts. One instance serves one reading of a workload.
 */
public final class Growth implements BiConsumer<WorkloadEvent, Consumer<WorkloadEvent>> {
    private static final int PLACE_BITS = 26;
    private static final int COPY_BITS = 7;

    private final Predicate<JobRequest> applies;
    private final double factor;
    private final long from;
    private final int rule;
    private final List<Submission> due = new ArrayList<>();
    private double owed = 0.5;

    /** @param from the time of the first job that may be copied */
    Growth(Predicate<JobRequest> applies, double factor, long from, int rule) {
        this.applies = applies;
        this.factor = factor;
        this.from = from;
        this.rule = rule;
    }

    /** Whether a place in a numbered workload is that of a copy. */
    public static boolean isCopy(long place) {
        return place >>> PLACE_BITS != 0;
    }

    @Override
    public void accept(WorkloadEvent event, Consumer<WorkloadEvent> sink) {
        for (int copy = 0; copy < due.size(); copy++) {
            Submission job =
                    JobEvents.again(due.get(copy), event.time() - due.get(copy).time());
            long mark = (((long) rule << COPY_BITS) + copy + 1) << PLACE_BITS;
            // A study names a job by the place of its original.
            sink.accept(job.original()
                    .map(first -> job.toBuilder()
                            .original(JobEvents.again(first, event.time() - first.time()).toBuilder()
                                    .location(new Location("", first.location().line() + mark))
                                    .build())
                            .build())
                    .orElse(job));
        }
        due.clear();
        sink.accept(event);
        if (event instanceof Submission job && job.time() >= from && applies.test(job.request())) {
            for (owed += factor - 1; owed >= 1; owed--) {
                due.add(job);
            }
        }
    }
}
