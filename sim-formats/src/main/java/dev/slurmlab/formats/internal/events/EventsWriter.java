package dev.slurmlab.formats.internal.events;

import dev.slurmlab.api.Times;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.sbatch.Sbatch;
import dev.slurmlab.formats.sbatch.SbatchWriter;
import dev.slurmlab.formats.sbatch.ScancelLine;
import dev.slurmlab.formats.sbatch.ScontrolLine;
import dev.slurmlab.formats.text.ShellWords;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Writes the {@code .events} form, which holds all that a workload has. */
public final class EventsWriter {
    private EventsWriter() {}

    public static void write(Workload workload, Writer out) throws IOException {
        StringBuilder text = new StringBuilder(header(workload));
        try (Stream<WorkloadEvent> events = workload.events()) {
            for (Iterator<WorkloadEvent> each = events.iterator(); each.hasNext(); ) {
                append(each.next(), text);
                if (text.length() > 1 << 15) {
                    out.append(text);
                    text.setLength(0);
                }
            }
        }
        out.append(text).flush();
    }

    public static String header(Workload workload) {
        OptionalLong origin = workload.origin();
        return origin.isPresent()
                ? EventsReader.ORIGIN + origin.getAsLong() + "\n"
                        + workload.window().map(EventsWriter::line).orElse("")
                : "";
    }

    private static String line(Window window) {
        return LongStream.of(window.since(), window.from(), window.until(), window.stop())
                .mapToObj(time -> time >= Times.NEVER ? EventsReader.OPEN : Long.toString(time))
                .collect(Collectors.joining(",", EventsReader.WINDOW, "\n"));
    }

    /** Appends one line, with its end. */
    public static void append(WorkloadEvent event, StringBuilder line) {
        line.append("-dt ").append(event.time()).append(" -e ");
        if (event instanceof Submission submission) {
            submission(submission, line);
        } else {
            AdminCommand command = (AdminCommand) event;
            boolean cancel = command.verb() == AdminCommand.Verb.CANCEL;
            line.append(cancel ? "scancel |" : "scontrol |");
            for (String word : cancel ? ScancelLine.words(command) : ScontrolLine.words(command)) {
                ShellWords.quote(word, line.append(' '));
            }
        }
        line.append('\n');
    }

    private static void submission(Submission job, StringBuilder line) {
        SbatchWriter options = new SbatchWriter(line);
        line.append(job.request().has(JobRequest.Flag.INTERACTIVE) ? "srun" : EventLine.SUBMIT)
                .append(" |");
        if (job.label() != EventLine.labelIn(job.request().name())) {
            line.append(" -jid ").append(job.label());
        }
        line.append(" -sim-walltime ").append(job.runTime());
        options.number("-sim-exit ", job.exitCode());
        if (job.endState() != EventLine.impliedState(job.exitCode())) {
            line.append(" -sim-state ").append(job.endState().name());
        }
        if (job.cancelAfter().isPresent()) {
            line.append(" -cancel-in ").append(job.cancelAfter().getAsLong());
        }
        if (job.recorded().isPresent()) {
            Submission.Recorded ran = job.recorded().get();
            line.append(" -sim-ran ").append(ran.start()).append(' ').append(ran.end());
            options.text("-sim-nodes ", ran.nodeList());
        }
        appendLinks(job, line);
        options.write(job.request(), job.components());
        line.append(' ').append(Sbatch.PLACEHOLDER_SCRIPT);
    }

    /** Appends the words, each after a blank, that tie a history's job to its array, its earlier runs and its fate. */
    public static void appendLinks(Submission job, StringBuilder line) {
        if (job.neverRan()) {
            line.append(" -sim-never-ran");
        }
        if (job.arrayJob() > 0) {
            line.append(" -sim-array ").append(job.arrayJob());
        }
        for (Submission.EarlierRun earlier : job.earlierRuns()) {
            line.append(" -sim-requeued ")
                    .append(earlier.run().start())
                    .append(' ')
                    .append(earlier.run().end());
            ShellWords.quote(earlier.run().nodeList(), line.append(' '));
            line.append(' ').append(earlier.state().name());
        }
    }
}
