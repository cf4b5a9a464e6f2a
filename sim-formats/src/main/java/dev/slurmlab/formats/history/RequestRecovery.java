package dev.slurmlab.formats.history;

import com.google.common.base.Splitter;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.JobRequest.Sharing;
import dev.slurmlab.formats.internal.rows.Memo;
import dev.slurmlab.formats.internal.rows.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Works out what a job asked for from the totals that accounting keeps, and from its command line if that is there. */
public final class RequestRecovery {
    /** A node's CPUs are handed out by whole cores, which may have this many threads. */
    private static final int MOST_THREADS = 4;

    private static final String GRES = "gres/";
    private static final String LICENSE = "license/";

    /**
     * The size that a job is replayed with.
     *
     * @param pinned whether it asks for exactly its nodes
     */
    private record Size(int cpus, int nodes, boolean pinned, boolean exclusive) {}

    private final Tally tally;

    private final Memo<Amounts.Memory> memories = new Memo<>(Amounts::memory);
    private final Memo<List<String>> partitions =
            new Memo<>(text -> Splitter.on(',').omitEmptyStrings().splitToList(text));

    RequestRecovery(Tally tally) {
        this.tally = tally;
    }

    /** The name under which a job is replayed. */
    public static String userOf(JobRecord job) {
        return job.user().isEmpty() ? (job.uid() < 0 ? "user" : "uid" + job.uid()) : job.user();
    }

    JobRequest.Builder recover(JobRecord job, Optional<JobRequest> typed, Location where) {
        JobRequest.Builder request = JobRequest.builder(userOf(job))
                .name(job.name())
                .account(job.account())
                .qos(job.qos())
                .partitions(partitions.get(job.partition()))
                .constraint(job.constraints().equals("(null)") ? "" : job.constraints());

        Size size = size(job, typed);
        if (size.exclusive()) {
            tally.note(where, "the job got far more CPUs than it asked for; it is replayed as --exclusive");
            request.sharing(Sharing.EXCLUSIVE);
        }
        if (!size.exclusive() && heldMoreGpus(size, job)) {
            tally.note(
                    where,
                    "the job held more GPUs than it asked for, as on whole nodes; it is replayed as --exclusive");
            request.sharing(Sharing.EXCLUSIVE);
            // Only the cores near its GPUs count, so asking for all that it got would take more nodes.
            size = new Size(count(job.requested(), Tres.CPU), size.nodes(), size.pinned(), true);
        }
        if (size.cpus() == 0) {
            tally.guess(where, "the job has no count of CPUs", "it asks for its nodes whole");
        }
        layOut(size, job, request);
        memory(size, job, request);
        gres(size, job, request);
        licenses(job, request);
        if (typed.isPresent()) {
            SubmitLines.overlay(typed.get(), job, size.cpus(), request);
        }
        return request;
    }

    private static boolean heldMoreGpus(Size size, JobRecord job) {
        long held = job.allocated().get(Tres.GPU);
        return held > 0 && gres(size, job, JobRequest.builder(userOf(job))) < held;
    }

    private static Size size(JobRecord job, Optional<JobRequest> typed) {
        int cpus = count(job.requested(), Tres.CPU);
        int nodes = Math.max(1, count(job.requested(), Tres.NODE));
        int givenCpus = count(job.allocated(), Tres.CPU);
        int givenNodes = count(job.allocated(), Tres.NODE);
        // The requested node count is only a minimum, and is 1 for a job that gave none.
        boolean pinned = job.requested().has(Tres.NODE) && (givenNodes == 0 ? nodes > 1 : givenNodes == nodes);
        boolean explained = typed.filter(line -> line.sharing() == Sharing.EXCLUSIVE || line.threadsPerCore() > 0)
                .isPresent();
        int used = Math.max(nodes, givenNodes);
        if (explained || cpus == 0 || givenCpus <= (long) cpus + used) {
            return new Size(cpus, nodes, pinned, false);
        }
        // Spare threads and whole nodes cannot be told apart while the surplus is small; asking for it suits both.
        boolean small = givenCpus <= 2L * cpus || givenCpus <= (long) MOST_THREADS * used || hasCpusPerGpu(job);
        return new Size(small ? givenCpus : cpus, nodes, pinned, !small);
    }

    /** CPUs that come with each GPU are missing from ReqTRES. A job with whole nodes would have got more GPUs too. */
    private static boolean hasCpusPerGpu(JobRecord job) {
        long gpus = job.requested().get(Tres.GPU);
        return gpus > 0
                && job.allocated().get(Tres.GPU) == gpus
                && job.allocated().get(Tres.CPU) % gpus == 0;
    }

    private static void layOut(Size size, JobRecord job, JobRequest.Builder request) {
        if (size.cpus() == 0) {
            request.minNodes(size.nodes()).maxNodes(size.nodes()).sharing(Sharing.EXCLUSIVE);
            return;
        }
        // A job that gave only its GPUs has a task on as many nodes as they take.
        boolean spreadByGpus =
                job.allocated().get(Tres.NODE) > size.cpus() && job.requested().has(Tres.GPU);
        request.tasks(spreadByGpus ? 0 : Math.max(size.cpus(), size.nodes()));
        if (size.pinned()) {
            request.minNodes(size.nodes()).maxNodes(size.nodes());
            if (size.nodes() > 1 && size.cpus() % size.nodes() == 0) {
                request.tasksPerNode(size.cpus() / size.nodes());
            }
        } else if (size.nodes() > 1 && job.allocated().get(Tres.NODE) > size.nodes()) {
            request.minNodes(size.nodes());
        }
    }

    private void memory(Size size, JobRecord job, JobRequest.Builder request) {
        Amounts.Memory written = memories.get(job.columns().getOrDefault(Column.REQ_MEM.title, ""));
        long asked = job.requested().get(Tres.MEM);
        long given = job.allocated().get(Tres.MEM);
        if (written.unit() != ' ') {
            if (written.megabytes() > 0 && written.unit() == 'c') {
                request.memoryPerCpu(written.megabytes());
            } else if (written.megabytes() > 0) {
                request.memoryPerNode(written.megabytes());
            }
            return;
        }
        // Where memory is not tracked, ReqTRES shows that of whole nodes and AllocTRES none.
        if (asked == 0 || (given == 0 && !job.allocated().isEmpty())) {
            return;
        }
        long cpus = Math.max(1, job.requested().get(Tres.CPU));
        long givenCpus = job.allocated().get(Tres.CPU);
        boolean even = size.pinned() && size.cpus() % size.nodes() == 0;
        boolean followedCpus = given == 0 ? !even : given == asked / cpus * givenCpus && (givenCpus != cpus || !even);
        if (followedCpus && asked % cpus == 0) {
            request.memoryPerCpu(asked / cpus);
        } else {
            request.memoryPerNode(Math.max(1, (given > 0 && size.pinned() ? given : asked) / size.nodes()));
        }
    }

    /** Returns the GPUs that the request would get on as many nodes as the job had. */
    private static long gres(Size size, JobRecord job, JobRequest.Builder request) {
        List<Gres> totals = totals(job.requested());
        List<Gres> typed = perNode(job.columns().getOrDefault(Column.REQ_GRES.title, ""));
        boolean onlyGpus = totals.stream()
                .allMatch(gres -> gres.name().equals("gpu") && gres.type().isEmpty());
        if (!typed.isEmpty()
                && (totals.isEmpty()
                        || (onlyGpus
                                && typed.stream().anyMatch(gres -> gres.name().equals("gpu"))))) {
            request.gresPerNode(typed);
            return job.allocated().get(Tres.GPU);
        }
        if (totals.isEmpty() && omitsGres(job.requested(), job.allocated())) {
            totals = totals(job.allocated());
        }
        List<Gres> perNode = new ArrayList<>();
        List<Gres> perJob = new ArrayList<>();
        long givenNodes = Math.max(size.nodes(), job.allocated().get(Tres.NODE));
        long gpus = 0;
        for (Gres total : totals) {
            long each = (total.count() + size.nodes() - 1) / size.nodes();
            // ReqTRES counts a request per node only for the fewest nodes that the job could have had.
            boolean onEachNode = job.allocated().get(GRES + total.name()) == each * givenNodes;
            boolean spread = total.count() % size.nodes() != 0 || (!size.pinned() && givenNodes > 1);
            if (spread
                    && !onEachNode
                    && total.name().equals("gpu")
                    && total.count() >= job.allocated().get(Tres.NODE)) {
                perJob.add(total);
                gpus += total.count();
            } else {
                perNode.add(new Gres(total.name(), total.type(), each));
                gpus += total.name().equals("gpu") ? each * givenNodes : 0;
            }
        }
        request.gresPerNode(perNode).gresPerJob(perJob);
        return gpus;
    }

    /** Reads ReqGRES. */
    static List<Gres> perNode(String text) {
        return text.isEmpty()
                ? List.of()
                : Gres.parseList(text.replace("PER_NODE:", "")).stream()
                        .filter(gres -> gres.count() > 0)
                        .toList();
    }

    /** Old releases left GRES out of ReqTRES; a job with whole nodes gets them without asking. */
    static boolean omitsGres(Tres requested, Tres allocated) {
        return !requested.has(Tres.GPU)
                && !requested.has(Tres.BILLING)
                && allocated.get(Tres.CPU) <= requested.get(Tres.CPU);
    }

    /** A typed GRES is counted under its plain name too. */
    private static List<Gres> totals(Tres tres) {
        List<Gres> totals = new ArrayList<>();
        List<String> names = tres.names();
        for (String name : names) {
            if (name.startsWith(GRES)
                    && tres.get(name) > 0
                    && !name.equals("gres/gpumem")
                    && !name.equals("gres/gpuutil")) {
                String[] parts = name.substring(GRES.length()).split(":", 2);
                if (parts.length == 2
                        || names.stream().noneMatch(other -> other.startsWith(name + ":") && tres.get(other) > 0)) {
                    totals.addAll(Gres.parseList(name + ":" + tres.get(name)));
                }
            }
        }
        return totals;
    }

    private static void licenses(JobRecord job, JobRequest.Builder request) {
        StringJoiner licenses = new StringJoiner(",");
        for (String name : job.requested().names()) {
            if (name.startsWith(LICENSE)) {
                licenses.add(
                        name.substring(LICENSE.length()) + ":" + job.requested().get(name));
            }
        }
        request.licenses(job.columns().getOrDefault(Column.LICENSES.title, licenses.toString()));
    }

    private static int count(Tres tres, String name) {
        if (tres.get(name) > Integer.MAX_VALUE) {
            throw new InputException(
                    name + "=" + tres.get(name) + " is out of range", "check the order of the columns");
        }
        return (int) tres.get(name);
    }
}
