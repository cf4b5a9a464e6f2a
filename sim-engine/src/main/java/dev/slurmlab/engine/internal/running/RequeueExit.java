package dev.slurmlab.engine.internal.running;

import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** RequeueExit and RequeueExitHold: the exit codes that put a batch job back into the queue. */
final class RequeueExit {
    /** A workload gives a job one exit code for all its runs, so Slurm would requeue it for ever. */
    private static final int MOST_RESTARTS = 5;

    private static final int EXIT_CODES = 256;
    private static final Pattern RANGE = Pattern.compile("(\\d{1,3})(?:-(\\d{1,3}))?");

    private final BitSet again;
    private final BitSet held;
    private final Warnings warnings;
    private boolean warned;

    RequeueExit(Settings settings, Warnings warnings) {
        this.warnings = warnings;
        again = settings.get("RequeueExit").map(RequeueExit::codes).orElseGet(BitSet::new);
        held = settings.get("RequeueExitHold").map(RequeueExit::codes).orElseGet(BitSet::new);
    }

    private static BitSet codes(Setting setting) {
        BitSet codes = new BitSet();
        for (String item : setting.asList()) {
            Matcher range = RANGE.matcher(item);
            int low = range.matches() ? Integer.parseInt(range.group(1)) : -1;
            int high = low < 0 || range.group(2) == null ? low : Integer.parseInt(range.group(2));
            if (low < 0 || high < low) {
                throw setting.invalid("is not a list of exit codes", "write it like 1-9,18");
            }
            codes.set(low, high + 1);
        }
        return codes;
    }

    /** Whether a job whose work is done goes back into the queue. One that a warm start placed ends as it really did. */
    boolean requeues(LiveJob job) {
        int code = code(job);
        if (!(again.get(code) || held.get(code)) || job.run().startedBy == JobRecord.StartedBy.UNKNOWN) {
            return false;
        }
        if (job.restarts >= MOST_RESTARTS && !warned) {
            warned = true;
            warnings.warn(
                    job.submission.location(),
                    "exit code " + code + " would requeue " + job + " for ever; such jobs end after " + MOST_RESTARTS
                            + " restarts");
        }
        return job.restarts < MOST_RESTARTS;
    }

    boolean holds(LiveJob job) {
        return !again.get(code(job));
    }

    private static int code(LiveJob job) {
        return Math.floorMod(job.submission.exitCode(), EXIT_CODES);
    }
}
