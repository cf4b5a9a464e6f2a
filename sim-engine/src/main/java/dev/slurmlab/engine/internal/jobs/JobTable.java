package dev.slurmlab.engine.internal.jobs;

import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.engine.internal.terms.Identity;
import dev.slurmlab.engine.internal.terms.Refused;
import dev.slurmlab.engine.internal.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The controller's table of jobs: their ids and labels, kept until MinJobAge after they end. */
public final class JobTable {
    private static final int ID_PAGE_BITS = 16;

    private record Ended(long time, Family family, int count, boolean last) {}

    public final Purges purges;

    private final Clock clock;
    private final int capacity;
    private final long minJobAge;
    private final Slots jobSlots = new Slots();
    private final Slots entrySlots = new Slots();
    private final List<@Nullable LiveJob> bySlot = new ArrayList<>();
    private final Map<Long, Family> byLabel = new HashMap<>();
    /** Only those without a label: one that merely happens to have an id is not the job that a trace means by it. */
    private final Map<Long, Family> byId = new HashMap<>();

    private final Map<Long, BitSet> usedIds = new HashMap<>();
    private final Deque<Ended> recentlyEnded = new ArrayDeque<>();
    private BitSet page = new BitSet();
    private long pageNumber = -1;
    private long nextId;

    /** From above any id that Slurm gives. */
    private long spareId = 1L << 32;

    private boolean anyIdTaken;
    /** Most traces never name a job, so the two maps are filled only once one does. */
    private boolean indexed;

    private int parts;
    private int live;
    private long listed;
    private long size;

    public JobTable(Settings settings, Clock clock) {
        this.clock = clock;
        capacity = settings.count("MaxJobCount", 10_000);
        minJobAge = settings.count("MinJobAge", SlurmDefaults.MIN_JOB_AGE);
        purges = new Purges(clock, minJobAge);
        nextId = settings.number("FirstJobId", 1, 0, 0xFFFF_FFFFL);
    }

    /**
     * Gives its caller a place on every job, which holds {@code usual} until it is set. That is shared, so change only
     * what {@link JobPart#own} returns.
     */
    public <T> JobPart<T> newPart(T usual) {
        return new JobPart<>(parts++, usual);
    }

    /** Refuses a submission of {@code count} jobs if the table is full. */
    public void requireRoom(int count) {
        purge();
        if (size + count > capacity) {
            throw new Refused("Resource temporarily unavailable", "MaxJobCount is " + capacity);
        }
    }

    /** Makes room for {@code count} jobs in a new family, or in that of the array to which they belong. */
    public Family familyFor(Submission submission, int count, boolean isArray) {
        Family family = submission.arrayJob() > 0 ? index().get(submission.arrayJob()) : null;
        if (family == null || !family.isArray || family.members.isEmpty()) {
            family = new Family(
                    submission,
                    submission.arrayJob() > 0 ? submission.arrayJob() : takeId(submission.label()),
                    isArray);
            if (indexed) {
                index(family);
            }
        }
        family.unstarted += count;
        size += count;
        return family;
    }

    /** Returns {@link #byLabel}. */
    private Map<Long, Family> index() {
        if (!indexed) {
            indexed = true;
            recentlyEnded.forEach(ended -> index(ended.family));
            bySlot.stream()
                    .filter(Objects::nonNull)
                    .sorted(Comparator.comparingLong(LiveJob::listPosition))
                    .forEach(job -> index(job.family));
        }
        return byLabel;
    }

    private void index(Family family) {
        if (family.label > 0) {
            byLabel.put(family.label, family);
            byId.remove(family.id);
        } else {
            byId.put(family.id, family);
        }
    }

    /** Adds a member. The first has the family's id, and each further one the next free id; a history's tasks keep theirs. */
    public LiveJob newJob(Family family, Submission submission, Identity identity, JobRequest request, int component) {
        long id = submission.arrayJob() > 0
                ? taskId(submission.label())
                : family.members.isEmpty() ? family.id : takeId(0);
        LiveJob job = new LiveJob(family, submission, id, jobSlots.take(), identity, request, component);
        if (job.slot == bySlot.size()) {
            bySlot.add(job);
        }
        bySlot.set(job.slot, job);
        family.members.add(job);
        moveToEnd(job);
        live++;
        return job;
    }

    /** Of the two jobs that a split leaves, the rest of the array is the one that Slurm appends to its list. */
    public void split(LiveJob array, LiveJob task) {
        task.listPosition = array.listPosition;
        moveToEnd(array);
    }

    private void moveToEnd(LiveJob job) {
        job.listPosition = listed++;
    }

    /** A job like this one that is in no list, to be shown to a selector for a moment. Give it back with {@link #discard}. */
    public LiveJob standIn(LiveJob like) {
        LiveJob job =
                new LiveJob(like.family, like.submission, like.id, jobSlots.take(), like.identity, like.request, 0);
        if (job.slot == bySlot.size()) {
            bySlot.add(null);
        }
        job.entries = like.entries;
        job.state = JobState.RUNNING;
        return job;
    }

    /** A job that is only asked about, and is in no list. Give it back with {@link #endTrial}. */
    public LiveJob onTrial(Submission submission, Identity identity, JobRequest request, List<Entry.Terms> terms) {
        LiveJob job =
                new LiveJob(new Family(submission, 0, false), submission, 0, jobSlots.take(), identity, request, 0);
        if (job.slot == bySlot.size()) {
            bySlot.add(null);
        }
        setEntries(job, terms);
        return job;
    }

    public void endTrial(LiveJob job) {
        giveBackEntries(job);
        discard(job);
    }

    public void discard(LiveJob standIn) {
        jobSlots.giveBack(standIn.slot);
    }

    /** Gives a job its entries, in place of any that it had. */
    public void setEntries(LiveJob job, List<Entry.Terms> terms) {
        giveBackEntries(job);
        Entry[] entries = new Entry[terms.size()];
        for (int i = 0; i < entries.length; i++) {
            entries[i] = new Entry(job, entrySlots.take(), i, terms.get(i));
        }
        job.entries = entries.length == 1 ? List.of(entries[0]) : List.of(entries);
    }

    private void giveBackEntries(LiveJob job) {
        for (int i = 0; i < job.entries.size(); i++) {
            entrySlots.giveBack(job.entries.get(i).slot);
        }
    }

    /** Takes out a job that has ended for good. */
    public void remove(LiveJob job) {
        job.family.ended(job);
        giveBackEntries(job);
        jobSlots.giveBack(job.slot);
        bySlot.set(job.slot, null);
        live--;
        purge();
        purges.jobEnded();
        recentlyEnded.add(new Ended(clock.now(), job.family, job.count(), job.family.members.isEmpty()));
    }

    /** Slurm keeps the record of a job that no nodes could run as that of a failed one, which a dependency can name. */
    public void keepRefused(Submission submission) {
        long label = submission.label();
        if (label > 0 && !page(label).get(offset(label))) {
            Family family = new Family(submission, label, false);
            family.anyFailed = true;
            family.lastStart = clock.now();
            if (indexed) {
                index(family);
            }
            purge();
            recentlyEnded.add(new Ended(clock.now(), family, 0, true));
        }
    }

    /** Reads a job as a trace names it: {@code jobid_} may come first, and {@code _*} means the whole array. */
    public static JobId target(String text) {
        return JobId.parse(text.replaceAll("^jobid_|_\\*$", ""));
    }

    /** The family that a trace means by a number: a label, or failing that an id. */
    @Nullable
    public Family find(long number) {
        purge();
        Family labelled = index().get(number);
        if (labelled != null) {
            return labelled;
        }
        return byId.get(number);
    }

    public boolean isEmpty() {
        return live == 0;
    }

    /** The live jobs, by id. */
    public List<LiveJob> all() {
        List<LiveJob> jobs = new ArrayList<>(live);
        for (LiveJob job : bySlot) {
            if (job != null) {
                jobs.add(job);
            }
        }
        jobs.sort(Comparator.comparingLong(LiveJob::id));
        return jobs;
    }

    public List<LiveJob> pending() {
        return all().stream().filter(job -> job.state == JobState.PENDING).toList();
    }

    private void purge() {
        while (minJobAge > 0 && !recentlyEnded.isEmpty() && recentlyEnded.element().time + minJobAge <= clock.now()) {
            Ended ended = recentlyEnded.remove();
            size -= ended.count;
            if (ended.last && indexed) {
                byId.remove(ended.family.id, ended.family);
                byLabel.remove(ended.family.label, ended.family);
            }
        }
    }

    /** Without JobIDRaw, tasks share their array's number. The next free id would be that of a job yet to come. */
    private long taskId(long label) {
        return label > 0 && page(label).get(offset(label)) ? spareId++ : takeId(label);
    }

    private long takeId(long wanted) {
        boolean taken = wanted > 0 && page(wanted).get(offset(wanted));
        if (taken) {
            // Of two families with one label the later counts, which only an index kept as they come can tell.
            index();
        }
        long id = wanted > 0 && !taken ? wanted : Math.max(1, nextId);
        page(id).set(offset(id));
        nextId = anyIdTaken ? Math.max(nextId, id + 1) : id + 1;
        anyIdTaken = true;
        return id;
    }

    private BitSet page(long id) {
        if (id >>> ID_PAGE_BITS != pageNumber) {
            pageNumber = id >>> ID_PAGE_BITS;
            page = usedIds.computeIfAbsent(pageNumber, unused -> new BitSet());
        }
        return page;
    }

    private static int offset(long id) {
        return (int) (id & ((1 << ID_PAGE_BITS) - 1));
    }
}
