package dev.slurmlab.formats.internal.events;

import com.google.common.base.Suppliers;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.sbatch.RequestCheck;
import dev.slurmlab.formats.text.InputLimits;
import dev.slurmlab.formats.text.ReadOptions;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A workload whose file has been read once, to check it, count it and give its warnings. A small one is then in memory,
 * a sorted one is read again at each use, and any other is sorted on disk.
 */
public final class ScannedWorkload implements Workload {
    private static final int MOST_SUBMITTERS = 500_000;

    private final Function<Tally, EventReader> opener;
    private final Map<List<String>, Submitter> submitters = new LinkedHashMap<>();
    private final OptionalLong origin;
    private final Optional<Window> window;
    private final long shift;
    private final Supplier<Stream<WorkloadEvent>> source;
    private @Nullable Submitter lastSubmitter;
    private long submissions;
    private long earliest = Long.MAX_VALUE;

    private @Nullable WorkloadEvent latest;
    private boolean sorted = true;

    /** Makes the first pass. {@code opener} begins a pass that counts its doubts in the given tally. */
    public ScannedWorkload(String name, ReadOptions options, Function<Tally, EventReader> opener) {
        this.opener = opener;
        Tally tally = new Tally(options);
        EventBatch batch = new EventBatch();
        Comparator<WorkloadEvent> order;
        try (EventReader reader = opener.apply(tally)) {
            order = reader.order();
            WorkloadEvent previous = null;
            for (WorkloadEvent event = reader.next(); event != null; event = reader.next()) {
                learn(event);
                sorted &= previous == null || order.compare(previous, event) <= 0;
                previous = event;
                batch.addOrForget(event);
            }
            boolean epoch = reader.hasEpochTimes() && submissions > 0;
            shift = epoch ? earliest : 0;
            origin = epoch ? OptionalLong.of(earliest) : reader.origin();
            window = reader.window();
            checkLatest(origin.orElse(0) - shift);
        }
        tally.report();
        if (earliest == Long.MAX_VALUE) {
            throw new InputException(
                    Location.of(name), "the workload has no jobs", "check that it is the file you meant");
        }
        source = batch.isFull() ? fromDisk(name) : batch.sorted(order)::stream;
    }

    @Override
    public Stream<WorkloadEvent> events() {
        return shift == 0 ? source.get() : source.get().map(event -> ((Submission) event).shifted(-shift));
    }

    @Override
    public OptionalLong origin() {
        return origin;
    }

    @Override
    public Optional<Window> window() {
        return window;
    }

    @Override
    public long submissions() {
        return submissions;
    }

    @Override
    public List<Submitter> submitters() {
        return List.copyOf(submitters.values());
    }

    private Supplier<Stream<WorkloadEvent>> fromDisk(String name) {
        if (sorted) {
            return () -> opener.apply(Tally.silent()).stream();
        }
        Supplier<SortedRuns> runs = Suppliers.memoize(() -> {
            try (EventReader reader = opener.apply(Tally.silent())) {
                return SortedRuns.of(name, reader);
            }
        });
        return () -> runs.get().events();
    }

    /** {@code zero} is the epoch second from which the events count. */
    private void checkLatest(long zero) {
        if (latest != null) {
            try {
                InputLimits.checkDate(zero + latest.time());
            } catch (InputException e) {
                throw e.at(latest.location());
            }
        }
    }

    private void learn(WorkloadEvent event) {

        earliest = Math.min(earliest, event.time());
        latest = latest == null || event.time() > latest.time() ? event : latest;
        if (event instanceof Submission job) {
            submissions++;
            try {
                learn(job.request());
                for (JobRequest component : job.components()) {
                    learn(component);
                }
            } catch (InputException e) {
                throw e.at(event.location());
            }
        }
    }

    private void learn(JobRequest request) {
        RequestCheck.check(request);
        if (lastSubmitter != null
                && lastSubmitter.user().equals(request.user())
                && lastSubmitter.account().equals(request.account())
                && lastSubmitter.qos().equals(request.qos())) {
            return;
        }
        lastSubmitter = new Submitter(request.user(), request.account(), request.qos());
        submitters.putIfAbsent(List.of(request.user(), request.account(), request.qos()), lastSubmitter);
        if (submitters.size() > MOST_SUBMITTERS) {
            throw new InputException(
                    "the workload is past the limit of 500,000 combinations of user, account and QOS",
                    "check that the user column holds users");
        }
    }
}
