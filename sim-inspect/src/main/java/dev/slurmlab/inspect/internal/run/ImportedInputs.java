package dev.slurmlab.inspect.internal.run;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.history.Resubmission;
import dev.slurmlab.formats.internal.text.Tally;
import dev.slurmlab.store.RunStore;
import dev.slurmlab.store.internal.Meta;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Makes the inputs of a simulation from a history that was imported with its configuration. */
public final class ImportedInputs {
    private ImportedInputs() {}

    /** The stored site, freed of any span that its sim.conf set for another workload. */
    public static Site site(RunStore store) {
        Site site = RunInputs.storedSite(store)
                .orElseThrow(() -> new InputException(
                        "this history was imported without its configuration",
                        "import it again, with slurmlab import EXPORT --config CONFIG --out DIR"));
        Settings open =
                site.settings().with("TimeStart", "0").with("TimeStop", "0").with("WarmStart", "0");
        return site.toBuilder().settings(open).build();
    }

    /** The whole history as a workload, on its site. */
    public static RunInputs load(RunStore store, List<Plugin> plugins, Warnings warnings) {
        Site site = site(store);
        List<WorkloadEvent> events = new ArrayList<>();
        try (Stream<JobRecord> records = store.jobs()) {
            resubmit(store, records, warnings, (record, submission) -> events.add(submission));
        }
        return new RunInputs(site, workload(events, store.began()), 1, plugins);
    }

    /** Gives each record with its submission, in submit order. Times count from the store's first moment. */
    public static void resubmit(
            RunStore store, Stream<JobRecord> records, Warnings warnings, BiConsumer<JobRecord, Submission> sink) {
        Tally tally = new Tally(false, warnings);
        Resubmission resubmission =
                new Resubmission(store.meta(Meta.COLUMNS).orElse("").lines().toList(), tally);
        long origin = store.began();
        records.sorted(Comparator.comparingLong(JobRecord::submit).thenComparingLong(JobRecord::id))
                .forEachOrdered(record -> submission(record, resubmission, tally)
                        .ifPresent(submission -> sink.accept(record, countedFrom(origin, submission))));
        tally.report();
    }

    /** A workload of events that are in time order. */
    public static Workload workload(List<WorkloadEvent> events, long origin) {
        return new Workload() {
            @Override
            public Stream<WorkloadEvent> events() {
                return events.stream();
            }

            @Override
            public OptionalLong origin() {
                return OptionalLong.of(origin);
            }
        };
    }

    private static Optional<Submission> submission(JobRecord record, Resubmission resubmission, Tally tally) {
        Tres asked = record.requested();
        if (record.submit() == Times.UNKNOWN || (asked.get(Tres.CPU) == 0 && asked.get(Tres.NODE) == 0)) {
            tally.note(Location.NONE, "a job has no submit time or no size; it is left out");
            return Optional.empty();
        }
        try {
            return Optional.of(resubmission.of(record, Location.NONE));
        } catch (InputException e) {
            tally.drop(Location.NONE, "request", e);
            return Optional.empty();
        }
    }

    private static Submission countedFrom(long origin, Submission submission) {
        return submission.toBuilder()
                .time(submission.time() - origin)
                .recorded(submission
                        .recorded()
                        .map(ran -> new Submission.Recorded(ran.start() - origin, ran.end() - origin, ran.nodeList())))
                .build();
    }
}
