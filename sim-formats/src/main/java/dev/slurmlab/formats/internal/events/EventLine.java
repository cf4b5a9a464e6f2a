package dev.slurmlab.formats.internal.events;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.rows.Numbers;
import dev.slurmlab.formats.internal.rows.Tally;
import dev.slurmlab.formats.sbatch.Sbatch;
import dev.slurmlab.formats.sbatch.ScancelLine;
import dev.slurmlab.formats.sbatch.ScontrolLine;
import dev.slurmlab.formats.text.Excerpts;
import dev.slurmlab.formats.text.ShellWords;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads lines of the form {@code -dt SECONDS -e EVENT | WORDS}. One instance serves one thread. */
public final class EventLine {
    static final String SUBMIT = "submit_batch_job";
    static final String LABEL_PREFIX = "jobid_";

    private final Tally tally;
    private final Sbatch sbatch;
    private Location where = Location.NONE;
    private long notes;
    private JobRequest previous = JobRequest.builder("root").build();

    public EventLine(Tally tally) {
        this.tally = tally;
        this.sbatch = new Sbatch(note -> {
            notes++;
            tally.note(where, note);
        });
    }

    /** How often it has noted an option that is not modelled. */
    long notes() {
        return notes;
    }

    /** The N of a name such as {@code jobid_N}, or 0. */
    public static long labelIn(String name) {
        return name.startsWith(LABEL_PREFIX)
                ? Math.max(0, Numbers.digits(name, LABEL_PREFIX.length(), name.length()))
                : 0;
    }

    /** Reads {@code line} from {@code from} on. Returns null for a command that is left out. */
    @Nullable
    WorkloadEvent parse(String line, int from, Location location) {
        where = location;
        try {
            int bar = line.indexOf('|', from);
            List<String> head = ShellWords.split(line.substring(from, bar < 0 ? from : bar), 0);
            int time = head.indexOf("-dt");
            int kind = head.indexOf("-e");
            if (head.size() != 4 || time % 2 != 0 || kind % 2 != 0) {
                throw new InputException(
                        Excerpts.quote(line) + " is not an event",
                        "write: -dt SECONDS -e submit_batch_job | SBATCH-OPTIONS");
            }
            return event(
                    (long) Numbers.decimal("-dt", head.get(time + 1), 0, Numbers.MOST_SECONDS),
                    head.get(kind + 1),
                    ShellWords.split(line, bar + 1).iterator());
        } catch (InputException e) {
            throw e.at(location);
        }
    }

    private @Nullable WorkloadEvent event(long time, String kind, Iterator<String> words) {
        return switch (kind.toLowerCase(Locale.ROOT)) {
            case SUBMIT, "sbatch" -> submission(time, words, false, where);
            case "srun", "salloc" -> submission(time, words, true, where);
            case "scancel", "cancel_job" -> ScancelLine.parse(time, words, where, tally);
            case "scontrol" -> ScontrolLine.parse(time, words, where, tally);
            default ->
                throw new InputException(
                        "unknown event " + Excerpts.quote(kind),
                        "use submit_batch_job, srun, salloc, scontrol or scancel");
        };
    }

    /** Reads the words after the bar. */
    public Submission submission(long time, Iterator<String> words, boolean interactive, Location location) {
        where = location;
        Behaviour behaviour = new Behaviour();
        List<JobRequest> components = sbatch.read("root", words, interactive, behaviour);
        // The jobs of a burst share one request, to save memory.
        JobRequest first = components.get(0).equals(previous) ? previous : components.get(0);
        previous = first;
        Submission.Builder submission = Submission.builder(time, first, behaviour.runTime)
                .label(behaviour.label < 0 ? labelIn(first.name()) : behaviour.label)
                .location(where);
        if (behaviour.arrayJob > 0 && first.array().isEmpty()) {
            throw new InputException("-sim-array is given without --array", "add the task's index, as in --array=3");
        }
        if (components.size() > 1) {
            submission.components(components.subList(1, components.size()));
        }
        return behaviour.describe(submission).build();
    }

    /** The words that say how a job behaves, which sbatch does not have. */
    private static final class Behaviour implements Sbatch.Extras {
        long runTime = Submission.UNTIL_KILLED;
        long label = -1;
        private int exitCode;
        private @Nullable JobState state;
        private OptionalLong cancelAfter = OptionalLong.empty();
        private long @Nullable [] ran;
        private String nodes = "";
        private boolean neverRan;
        long arrayJob;
        private final List<Submission.EarlierRun> earlierRuns = new ArrayList<>(0);

        @Override
        public boolean take(String word, Iterator<String> rest) {
            switch (word) {
                case "-sim-walltime", "-sleep" -> {
                    double seconds = seconds(word, Sbatch.value(word, rest), -1);
                    runTime = seconds < 0 ? Submission.UNTIL_KILLED : (long) Math.ceil(seconds);
                }
                case "-jid" -> label = Numbers.whole(word, Sbatch.value(word, rest), 0, Long.MAX_VALUE / 2);
                case "-cancel-in" -> cancelAfter = OptionalLong.of((long) seconds(word, Sbatch.value(word, rest), 0));
                case "-sim-exit" ->
                    exitCode = (int) Numbers.whole(word, Sbatch.value(word, rest), 0, Integer.MAX_VALUE);
                case "-sim-state" -> state = endState(Sbatch.value(word, rest));
                case "-sim-ran" -> ran = new long[] {moment(word, rest), moment(word, rest)};
                case "-sim-nodes" -> nodes = Sbatch.value(word, rest);
                case "-sim-never-ran" -> neverRan = true;
                case "-sim-array" -> arrayJob = Numbers.whole(word, Sbatch.value(word, rest), 1, Long.MAX_VALUE / 2);
                case "-sim-requeued" ->
                    earlierRuns.add(new Submission.EarlierRun(
                            new Submission.Recorded(moment(word, rest), moment(word, rest), Sbatch.value(word, rest)),
                            endState(Sbatch.value(word, rest))));
                default -> {
                    return false;
                }
            }
            return true;
        }

        Submission.Builder describe(Submission.Builder submission) {
            if (ran != null) {
                submission.recorded(new Submission.Recorded(ran[0], ran[1], nodes));
            } else if (!nodes.isEmpty()) {
                throw new InputException("-sim-nodes is given without -sim-ran", "add -sim-ran START END, or use -w");
            }
            if (neverRan && (ran != null || !earlierRuns.isEmpty())) {
                throw new InputException("-sim-never-ran is given for a job that ran", "remove it, or the job's runs");
            }
            return submission
                    .neverRan(neverRan)
                    .arrayJob(arrayJob)
                    .earlierRuns(earlierRuns)
                    .exitCode(exitCode)
                    .endState(state == null ? impliedState(exitCode) : state)
                    .cancelAfter(cancelAfter);
        }

        private static long moment(String option, Iterator<String> rest) {
            String text = Sbatch.value(option, rest);
            return Numbers.whole(option, text, -Numbers.MOST_SECONDS, Times.NEVER);
        }

        private static double seconds(String option, String text, long least) {
            return Numbers.decimal(option, text, least, Numbers.MOST_SECONDS);
        }
    }

    public static JobState impliedState(int exitCode) {
        return exitCode == 0 ? JobState.COMPLETED : JobState.FAILED;
    }

    static JobState endState(String text) {
        return JobState.parse(text)
                .filter(JobState::isEnded)
                .orElseThrow(() -> new InputException(
                        Excerpts.quote(text) + " is not a state in which a job ends",
                        "use COMPLETED, FAILED, CANCELLED, OUT_OF_MEMORY or another of sacct's"));
    }
}
