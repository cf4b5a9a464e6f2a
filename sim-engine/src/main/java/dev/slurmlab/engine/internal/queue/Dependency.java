package dev.slurmlab.engine.internal.queue;

import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Times;
import dev.slurmlab.engine.internal.jobs.Family;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.terms.Refused;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A job's {@code --dependency}, with its targets looked up.
 *
 * @param any whether one term suffices
 */
public record Dependency(List<Term> terms, boolean any) {

    /** The answer of {@link #satisfiedAt} when no event can satisfy it any more. */
    static final long IMPOSSIBLE = Times.NEVER + 1;

    public enum Type {
        AFTER,
        AFTERANY,
        AFTERBURSTBUFFER,
        AFTEROK,
        AFTERNOTOK,
        AFTERCORR,
        SINGLETON
    }

    /** One condition; a {@code target} of null is a job that the controller does not know. */
    public record Term(Type type, @Nullable Family target, int task, long delay) {}

    /** Throws {@link Refused} if the text is malformed, or names an unknown job where that is not allowed. */
    public static Dependency parse(String text, JobTable jobs, boolean mustExist) {
        boolean any = text.contains("?");
        if (any && text.contains(",")) {
            throw new Refused(Refused.DEPENDENCY);
        }
        List<Term> terms = new ArrayList<>();
        for (String clause : text.split("[,?]", -1)) {
            // A bare job id is the old spelling of afterany.
            String[] words = (clause.matches("(jobid_)?\\d[^:]*") ? "afterany:" + clause : clause).split(":", -1);
            Type type = Arrays.stream(Type.values())
                    .filter(one -> one.name().equalsIgnoreCase(words[0]))
                    .findAny()
                    .filter(one -> (one == Type.SINGLETON) == (words.length == 1))
                    .orElseThrow(() -> new Refused(Refused.DEPENDENCY));
            if (type == Type.SINGLETON) {
                terms.add(new Term(type, null, LiveJob.NO_TASK, 0));
            }
            for (int i = 1; i < words.length; i++) {
                terms.add(term(type, words[i], jobs, mustExist));
            }
        }
        return new Dependency(List.copyOf(terms), any);
    }

    private static Term term(Type type, String word, JobTable jobs, boolean mustExist) {
        String[] parts = word.split("\\+(?=\\d{1,9}$)", 2);
        JobId id = JobTable.target(parts[0]);
        if (id.number() < 0 || id.isComponent() || !id.tasks().isEmpty() || id.task() > Integer.MAX_VALUE) {
            throw new Refused(Refused.DEPENDENCY);
        }
        Family target = jobs.find(id.number());
        boolean needsOutcome = type == Type.AFTEROK || type == Type.AFTERNOTOK;
        if (target == null && needsOutcome && mustExist) {
            throw new Refused(
                    Refused.DEPENDENCY, "job " + id.number() + " is unknown, or ended more than MinJobAge ago");
        }
        int task = id.isArray() ? (int) id.task() : LiveJob.NO_TASK;
        if (type == Type.AFTER && target != null && task != LiveJob.NO_TASK) {
            target.awaitStart(task);
        }
        return new Term(type, target, task, parts.length == 1 ? 0 : 60 * Long.parseLong(parts[1]));
    }

    /** Whether the progress of a target's member can matter to a job. Under aftercorr, only one task's does. */
    boolean concerns(LiveJob job, LiveJob member) {
        return job.task == LiveJob.NO_TASK
                || !member.family.isArray
                || member.includes(job.task)
                || terms.stream().anyMatch(term -> term.type != Type.AFTERCORR);
    }

    public boolean has(Type type) {
        return terms.stream().anyMatch(term -> term.type == type);
    }

    /** When it is satisfied as things stand: a time, {@link Times#NEVER} if not yet known, or {@link #IMPOSSIBLE}. */
    long satisfiedAt(LiveJob job, Singletons singletons) {
        LongStream times = terms.stream()
                .mapToLong(
                        term -> term.type == Type.SINGLETON ? when(singletons.isFirst(job)) : satisfiedAt(term, job));
        return (any ? times.min() : times.max()).orElse(0);
    }

    /** The terms that still hold the job, as scontrol shows them. */
    public String describe(LiveJob job, Singletons singletons, long now) {
        StringJoiner text = new StringJoiner(any ? "?" : ",");
        for (Term term : satisfiedAt(job, singletons) <= now ? List.<Term>of() : terms) {
            long time = term.type == Type.SINGLETON ? when(singletons.isFirst(job)) : satisfiedAt(term, job);
            if (time > now) {
                text.add(spell(term) + (time == IMPOSSIBLE ? "(failed)" : "(unfulfilled)"));
            }
        }
        return text.toString();
    }

    private static String spell(Term term) {
        String type = term.type.name().toLowerCase(Locale.ROOT);
        if (term.target == null) {
            return type;
        }
        String task = !term.target.isArray ? "" : term.task == LiveJob.NO_TASK ? "_*" : "_" + term.task;
        return type + ":" + term.target.id + task + (term.delay == 0 ? "" : "+" + term.delay / 60);
    }

    private static long satisfiedAt(Term term, LiveJob job) {
        Family target = term.target;
        if (target == null) {
            return 0;
        }
        int task = !target.isArray ? LiveJob.NO_TASK : term.type == Type.AFTERCORR ? job.task : term.task;
        boolean isLive = task == LiveJob.NO_TASK
                ? !target.members.isEmpty()
                : target.members.stream().anyMatch(member -> member.includes(task));
        if (term.type == Type.AFTER) {
            boolean waits = task == LiveJob.NO_TASK
                    ? target.unstarted > 0
                    : target.waitingTasks.stream().anyMatch(member -> member.includes(task));

            return waits ? Times.NEVER : target.awaitedStarts.getOrDefault(task, target.lastStart) + term.delay;
        }
        if (isLive) {
            return Times.NEVER;
        }
        boolean failed =
                task == LiveJob.NO_TASK ? target.anyFailed : target.failedTasks != null && target.failedTasks.get(task);
        boolean wrongOutcome = term.type == Type.AFTERNOTOK
                ? !failed
                : failed && (term.type == Type.AFTEROK || term.type == Type.AFTERCORR);
        // A job that really ran after this same outcome had been freed by hand.
        boolean freed = job.submission.recorded().isPresent() && !target.anyCutShort;
        return wrongOutcome && !freed ? IMPOSSIBLE : 0;
    }

    private static long when(boolean satisfied) {
        return satisfied ? 0 : Times.NEVER;
    }
}
