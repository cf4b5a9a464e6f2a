package dev.slurmlab.inspect.sacct;

import com.google.common.base.Joiner;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Release.Behaviour;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.inspect.moment.TresSums;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** A record as sacct shows it, perhaps clipped to a window. */
final class JobRow {
    private static final Set<String> CLIPPED = Set.of(
            "Start",
            "End",
            "Elapsed",
            "ElapsedRaw",
            "Suspended",
            "CPUTime",
            "CPUTimeRAW",
            "Reserved",
            "ResvCPU",
            "ResvCPURAW",
            "Planned",
            "PlannedCPU",
            "PlannedCPURAW");

    private static final Set<String> SIZES = Set.of("ReqMem", "ReqTRES", "AllocTRES");

    private final JobRecord job;
    private final PrintContext spelling;
    private final boolean clipped;
    private final long start;
    private final long end;

    JobRow(JobRecord job, PrintContext spelling, Optional<TimeSpan> clip) {
        this.job = job;
        this.spelling = spelling;
        clipped = clip.isPresent();
        if (clip.isPresent()) {
            long last = Math.min(clip.get().end(), spelling.now);
            end = job.end() == Times.UNKNOWN ? last : Math.min(job.end(), last);
            start = job.started() ? Math.max(job.start(), clip.get().start()) : end;
        } else {
            start = job.start();
            end = job.end();
        }
    }

    JobRecord job() {
        return job;
    }

    long start() {
        return start;
    }

    long end() {
        return end;
    }

    /** Whether the job had started by the end of the time that is shown. */
    boolean hasRun() {
        return job.started() && start <= until();
    }

    long suspended() {
        long seconds = 0;
        for (TimeSpan span : job.suspensions()) {
            seconds += Math.max(0, Math.min(span.end(), until()) - Math.max(span.start(), start));
        }
        return seconds;
    }

    long elapsed() {
        return job.started() ? Math.max(0, until() - start - suspended()) : 0;
    }

    /** Seconds from becoming eligible to starting, or to giving up. */
    long planned() {
        long until = job.started() ? start : until();
        return job.eligible() == Times.UNKNOWN ? 0 : Math.max(0, until - job.eligible());
    }

    /** The text of a field: what was imported, unless an option changes it, or else what the record implies. */
    String text(String field) {
        if (spelling.lacks(field)) {
            return "";
        }
        String imported = job.columns().get(field);
        if (imported == null || respelled(field)) {
            return derived(field);
        }
        // Old releases give a job that was cancelled while pending a start, at its end.
        boolean startAtEnd = field.equals("Start") && job.state().isEnded() && Character.isDigit(imported.charAt(0));
        return startAtEnd ? derived("End") : imported;
    }

    private boolean respelled(String field) {
        return (clipped && CLIPPED.contains(field)) || (spelling.convertsSizes() && SIZES.contains(field));
    }

    private String derived(String field) {
        return switch (field) {
            case "JobID" -> job.displayId();
            case "JobIDRaw" -> Long.toString(job.id());
            case "JobName" -> job.name();
            case "User" -> job.user();
            case "UID" -> job.uid() < 0 ? "" : Long.toString(job.uid());
            case "Group" -> job.group();
            case "GID" -> job.gid() < 0 ? "" : Long.toString(job.gid());
            case "Account" -> job.account();
            case "Cluster" -> spelling.cluster;
            case "Partition" -> job.partition();
            case "QOS" -> job.qos();
            case "Reservation" -> job.reservation();
            case "Constraints" -> job.constraints();
            case "Priority" -> Long.toString(job.priority());
            case "State" -> job.state().name();
            case "Reason" -> job.reason().isEmpty() ? "None" : job.reason();
            case "ExitCode" -> job.exitCode() + ":" + job.signal();
            case "Flags" -> flags();
            case "Restarts" -> Integer.toString(job.restarts());
            default -> time(field);
        };
    }

    private String time(String field) {
        return switch (field) {
            case "Submit" -> spelling.times.format(job.submit());
            case "Eligible" -> spelling.times.format(job.eligible());
            case "Start" -> start == Times.UNKNOWN && job.state().isEnded() ? "None" : spelling.times.format(start);
            case "End" -> spelling.times.format(end);
            case "Elapsed" -> Durations.format(elapsed());
            case "ElapsedRaw" -> Long.toString(elapsed());
            case "Suspended" -> Durations.format(suspended());
            case "CPUTime" -> Durations.format(elapsed() * cpus());
            case "CPUTimeRAW" -> Long.toString(elapsed() * cpus());
            case "Reserved", "Planned" -> Durations.format(planned());
            case "ResvCPU", "PlannedCPU" ->
                Durations.format(planned() * job.requested().get(Tres.CPU));
            case "ResvCPURAW", "PlannedCPURAW" ->
                Long.toString(planned() * job.requested().get(Tres.CPU));
            case "Timelimit" -> job.timeLimit() == 0 ? "" : Durations.format(job.timeLimit());
            case "TimelimitRaw" -> timeLimitMinutes();
            default -> size(field);
        };
    }

    private String size(String field) {
        Tres requested = job.requested();
        return switch (field) {
            case "AllocCPUS", "NCPUS" -> Long.toString(cpus());
            case "AllocNodes" -> Long.toString(job.allocated().get(Tres.NODE));
            case "NNodes" ->
                Long.toString((job.allocated().has(Tres.NODE) ? job.allocated() : requested).get(Tres.NODE));
            case "AllocTRES" -> spelling.tres(job.allocated());
            case "NodeList" -> job.nodeList().isEmpty() && job.allocated().isEmpty() ? "None assigned" : job.nodeList();
            case "ReqCPUS" -> Long.toString(requested.get(Tres.CPU));
            case "ReqNodes" -> Long.toString(requested.get(Tres.NODE));
            case "ReqMem" -> requested.has(Tres.MEM) ? spelling.megabytes(requested.get(Tres.MEM)) : "";
            case "ReqTRES" -> spelling.tres(requested);
            default -> spelling.imported ? "" : simulated(field);
        };
    }

    /** The fields that follow from the site, and what Slurm prints for those of which it gathered nothing. */
    private String simulated(String field) {
        return switch (field) {
            case "AssocID" -> Integer.toString(spelling.associationId(job));
            case "QOSRAW" -> Integer.toString(spelling.qosId(job));
            case "Licenses" ->
                Joiner.on(',').withKeyValueSeparator(':').join(TresSums.under("license/", job.requested()));
            case "DerivedExitCode" -> "0:0";
            case "WCKeyID" -> "0";
            case "TotalCPU", "UserCPU", "SystemCPU" -> "00:00:00";
            case "ReqCPUFreq", "ReqCPUFreqGov", "ReqCPUFreqMax", "ReqCPUFreqMin" -> "Unknown";
            case "ConsumedEnergyRaw" ->
                spelling.joules(job).map(Object::toString).orElse(job.started() ? "" : "0");
            case "ConsumedEnergy" ->
                spelling.joules(job).map(JobRow::inThousands).orElse(job.started() ? "" : "0");
            default -> "";
        };
    }

    private long until() {
        return end == Times.UNKNOWN ? spelling.now : end;
    }

    private long cpus() {
        boolean showsRequest = job.allocated().isEmpty() && !spelling.has(Behaviour.SACCT_PLANNED_FIELDS);
        return (showsRequest ? job.requested() : job.allocated()).get(Tres.CPU);
    }

    private String timeLimitMinutes() {
        if (job.timeLimit() == 0 || job.timeLimit() >= Durations.UNLIMITED) {
            return time("Timelimit");
        }
        return Long.toString(Durations.roundUpToMinute(job.timeLimit()) / 60);
    }

    private String flags() {
        String received = spelling.has(Behaviour.SACCT_SPELLS_RECEIVED) ? "StartReceived" : "StartRecieved";
        return switch (job.startedBy()) {
            case SUBMIT -> "SchedSubmit," + received;
            case MAIN -> "SchedMain," + received;
            case BACKFILL -> "SchedBackfill," + received;
            case UNKNOWN -> spelling.imported ? "" : received;
        };
    }

    private static String inThousands(long amount) {
        int power = Math.min(5, (Long.toString(amount).length() - 1) / 3);
        double value = (double) amount / Math.pow(1000, power);
        return power == 0
                ? Long.toString(amount)
                : String.format(
                        Locale.ROOT, value == Math.rint(value) ? "%.0f%c" : "%.2f%c", value, "KMGTP".charAt(power - 1));
    }
}
