package dev.slurmlab.api.result;

import com.google.auto.value.AutoValue;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One row of sacct: one run of a job, simulated or real. A requeued job has a record for each run. A time that did not
 * happen is {@link Times#UNKNOWN}, text that is unknown is empty, and a uid or gid that is unknown is -1.
 */
@AutoValue
public abstract class JobRecord {
    /** The {@link #reason} of a job that never ran in its history, and so left the replay when its turn came. */
    public static final String NEVER_RAN = "NeverRan";

    /** The key in {@link #columns} of the seconds for which enough nodes were free for the job, but in the wrong blocks. */
    public static final String SHAPE_WAIT = "ShapeWait";

    /** The key in {@link #columns} of the jobs for which the run was suspended: a line for each, of how often, its id and its user. */
    public static final String SUSPENDED_BY = "SuspendedBy";

    /** What started the job. */
    public enum StartedBy {
        UNKNOWN,
        SUBMIT,
        MAIN,
        BACKFILL
    }

    JobRecord() {}

    public static Builder builder(long id) {
        return new AutoValue_JobRecord.Builder()
                .id(id)
                .displayId(Long.toString(id))
                .label(0)
                .name("")
                .user("")
                .uid(-1)
                .group("")
                .gid(-1)
                .account("")
                .partition("")
                .qos("")
                .reservation("")
                .submit(Times.UNKNOWN)
                .eligible(Times.UNKNOWN)
                .start(Times.UNKNOWN)
                .end(Times.UNKNOWN)
                .suspensions(List.of())
                .timeLimit(0)
                .state(JobState.PENDING)
                .exitCode(0)
                .signal(0)
                .reason("")
                .priority(0)
                .requested(Tres.NONE)
                .allocated(Tres.NONE)
                .nodeList("")
                .constraints("")
                .startedBy(StartedBy.UNKNOWN)
                .restarts(0)
                .requeued(false)
                .columns(Map.of());
    }

    /** JobIDRaw. */
    public abstract long id();

    /** JobID: {@code 12}, {@code 12_3}, {@code 12_[4-9%2]} or {@code 12+1}. */
    public abstract String displayId();

    /** The parts of {@link #displayId}; just the {@link #id}, if a history has some other text there. */
    public final JobId jobId() {
        JobId parts = JobId.parse(displayId());
        return parts.number() < 0 ? new JobId(id(), -1, "", -1) : parts;
    }

    /** The number by which the trace named the job, or 0. */
    public abstract long label();

    public abstract String name();

    public abstract String user();

    public abstract long uid();

    public abstract String group();

    public abstract long gid();

    public abstract String account();

    public abstract String partition();

    public abstract String qos();

    public abstract String reservation();

    public abstract long submit();

    public abstract long eligible();

    public abstract long start();

    public abstract long end();

    public abstract List<TimeSpan> suspensions();

    /** In seconds; {@link Durations#UNLIMITED}, or 0 if unknown. */
    public abstract long timeLimit();

    public abstract JobState state();

    public abstract int exitCode();

    public abstract int signal();

    /** Why it is still pending; once started, the last cause of waiting other than Priority or Resources. */
    public abstract String reason();

    public abstract long priority();

    /** ReqTRES. A simulated record lists every GRES and licence, whether AccountingStorageTRES has it or not. */
    public abstract Tres requested();

    /** AllocTRES, listed as {@link #requested} is; empty if the job never started. */
    public abstract Tres allocated();

    public abstract String nodeList();

    /** The same, but empty where an export has cut the list short, or says "None assigned". */
    public final String wholeNodeList() {
        return nodeList().endsWith("+") || nodeList().contains(" ") ? "" : nodeList();
    }

    public abstract String constraints();

    public abstract StartedBy startedBy();

    /** How many runs of this job came before. */
    public abstract int restarts();

    /** Whether the job went back into the queue, so that a later record follows. */
    public abstract boolean requeued();

    /** Further values by name. An imported row's text is here under sacct's field name, wherever the values above would not reproduce it. */
    public abstract Map<String, String> columns();

    public abstract Builder toBuilder();

    public final boolean started() {
        return start() != Times.UNKNOWN;
    }

    /** Start minus Eligible, or minus Submit if that is unknown; 0 if the job never started. */
    public final long waitSeconds() {
        return started() ? Math.max(0, start() - (eligible() == Times.UNKNOWN ? submit() : eligible())) : 0;
    }

    /** Seconds spent running, without suspensions, counting an unfinished job up to {@code now}. */
    public final long elapsed(long now) {
        if (!started()) {
            return 0;
        }
        long until = end() == Times.UNKNOWN ? now : end();
        long elapsed = until - start();
        for (TimeSpan span : suspensions()) {
            elapsed -= Math.max(0, Math.min(span.end(), until) - span.start());
        }
        return Math.max(0, elapsed);
    }

    /** Builds a {@link JobRecord}. */
    @AutoValue.Builder
    public abstract static class Builder {
        Builder() {}

        public abstract Builder id(long value);

        public abstract Builder displayId(String value);

        public abstract Builder label(long value);

        public abstract Builder name(String value);

        public abstract Builder user(String value);

        public abstract Builder uid(long value);

        public abstract Builder group(String value);

        public abstract Builder gid(long value);

        public abstract Builder account(String value);

        public abstract Builder partition(String value);

        public abstract Builder qos(String value);

        public abstract Builder reservation(String value);

        public abstract Builder submit(long value);

        public abstract Builder eligible(long value);

        public abstract Builder start(long value);

        public abstract Builder end(long value);

        public abstract Builder suspensions(Collection<TimeSpan> value);

        public abstract Builder timeLimit(long value);

        public abstract Builder state(JobState value);

        public abstract Builder exitCode(int value);

        public abstract Builder signal(int value);

        public abstract Builder reason(String value);

        public abstract Builder priority(long value);

        public abstract Builder requested(Tres value);

        public abstract Builder allocated(Tres value);

        public abstract Builder nodeList(String value);

        public abstract Builder constraints(String value);

        public abstract Builder startedBy(StartedBy value);

        public abstract Builder restarts(int value);

        public abstract Builder requeued(boolean value);

        public abstract Builder columns(Map<String, String> value);

        public abstract JobRecord build();
    }

    /** The {@link #columns} that listener plugins gave, whose names alone have a dot. */
    public final Map<String, Double> figures() {
        if (columns().isEmpty()) {
            return Map.of();
        }
        Map<String, Double> figures = new TreeMap<>();
        columns().forEach((name, value) -> {
            if (name.contains(".") && value.matches("-?\\d+(\\.\\d+(E-?\\d+)?)?")) {
                figures.put(name, Double.valueOf(value));
            }
        });
        return figures;
    }

    /** With further {@link #figures}. */
    public final JobRecord withFigures(Map<String, Double> figures) {
        Map<String, String> all = new TreeMap<>(columns());
        figures.forEach((name, value) -> all.put(name, value.toString()));
        return toBuilder().columns(all).build();
    }

    /** A job for which this run was suspended so many times. */
    public record Suspender(String jobId, String user, int times) {}

    /** None for a history, or for suspensions by an administrator. */
    public final List<Suspender> suspenders() {
        String text = columns().getOrDefault(SUSPENDED_BY, "");
        return text.isEmpty()
                ? List.of()
                : text.lines()
                        .map(line -> line.split(" ", 3))
                        .filter(words -> words.length == 3 && words[0].matches("\\d{1,9}"))
                        .map(words -> new Suspender(words[1], words[2], Integer.parseInt(words[0])))
                        .toList();
    }
}
