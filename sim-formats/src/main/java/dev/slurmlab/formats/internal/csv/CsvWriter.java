package dev.slurmlab.formats.internal.csv;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.events.EventLine;
import dev.slurmlab.formats.internal.events.EventsWriter;
import dev.slurmlab.formats.internal.events.Losses;
import dev.slurmlab.formats.output.Csv;
import dev.slurmlab.formats.sbatch.Sbatch;
import dev.slurmlab.formats.sbatch.SbatchWriter;
import java.io.Writer;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Writes our plain CSV, which holds every job in full but no other event. */
public final class CsvWriter {
    private static final List<String> COLUMNS = List.of(
            "id",
            "submit",
            "runtime",
            "user",
            "name",
            "account",
            "partition",
            "qos",
            "time_limit",
            "nodes",
            "tasks",
            "state",
            "exit_code",
            "cancel_after",
            "start",
            "end",
            "ran_on",
            "options");

    private final OptionalLong origin;

    private CsvWriter(OptionalLong origin) {
        this.origin = origin;
    }

    public static void write(Workload workload, Writer out, Losses losses) {
        CsvWriter rows = new CsvWriter(workload.origin());
        try (Csv csv = new Csv(out);
                Stream<WorkloadEvent> events = workload.events()) {
            csv.row(COLUMNS);
            events.forEachOrdered(event -> {
                if (event instanceof Submission job) {
                    csv.row(rows.cells(job));
                } else {
                    losses.ofSchedule(event.location(), "scontrol and scancel lines", "they are left out");
                }
            });
        }
    }

    private List<String> cells(Submission job) {
        JobRequest request = job.request();
        Optional<Submission.Recorded> ran = job.recorded();
        return List.of(
                unlessZero(job.label()),
                time(job.time()),
                Long.toString(job.runTime()),
                request.user(),
                request.name(),
                request.account(),
                String.join(",", request.partitions()),
                request.qos(),
                request.timeLimit() % 60 == 0 && request.timeLimit() < Durations.UNLIMITED
                        ? unlessZero(request.timeLimit() / 60)
                        : Durations.format(request.timeLimit()),
                request.minNodes() == request.maxNodes() ? unlessZero(request.minNodes()) : "",
                unlessZero(request.tasks()),
                job.endState() == EventLine.impliedState(job.exitCode())
                        ? ""
                        : job.endState().name(),
                unlessZero(job.exitCode()),
                job.cancelAfter().isPresent() ? Long.toString(job.cancelAfter().getAsLong()) : "",
                ran.map(run -> time(run.start())).orElse(""),
                ran.map(run -> time(run.end())).orElse(""),
                ran.map(Submission.Recorded::nodeList).orElse(""),
                otherOptions(job));
    }

    private String otherOptions(Submission job) {
        JobRequest request = job.request();
        JobRequest.Builder rest = request.toBuilder();
        if (job.components().isEmpty()) {
            boolean exact = request.minNodes() == request.maxNodes();
            rest.user("").account("").partitions(List.of()).qos("").timeLimit(0).tasks(0);
            rest.minNodes(exact ? 0 : request.minNodes()).maxNodes(exact ? 0 : request.maxNodes());
            // A cell loses the blanks around it, and the kind of its line breaks.
            rest.name(request.name().matches("(?:\\S(?:.*\\S)?)?") ? "" : request.name());
        }
        boolean unlabelled = job.label() == 0 && EventLine.labelIn(request.name()) != 0;
        StringBuilder links = new StringBuilder();
        EventsWriter.appendLinks(job.shifted(origin.orElse(0)), links);
        return (links + " " + (unlabelled ? "-jid 0 " : "")
                        + (request.has(JobRequest.Flag.INTERACTIVE) ? Sbatch.INTERACTIVE + " " : "")
                        + SbatchWriter.format(rest.build(), job.components()))
                .strip();
    }

    private String time(long seconds) {
        // A spreadsheet leaves a date with a zone as it is.
        return origin.isPresent()
                ? Times.format(origin.getAsLong() + seconds, ZoneOffset.UTC) + "Z"
                : Long.toString(seconds);
    }

    private static String unlessZero(long number) {
        return number == 0 ? "" : Long.toString(number);
    }
}
