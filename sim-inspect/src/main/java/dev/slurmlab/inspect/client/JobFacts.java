package dev.slurmlab.inspect.client;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.inspect.moment.JobView;
import dev.slurmlab.inspect.moment.Moment;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What squeue and scontrol both work out about a job. */
final class JobFacts {
    private static final int SIGTERM = 15;

    private final Moment moment;
    private final Map<Integer, Integer> largestNodes = new HashMap<>();

    JobFacts(Moment moment) {
        this.moment = moment;
    }

    long elapsed(JobView job) {
        return job.record().elapsed(moment.now());
    }

    long pendingTime(JobView job) {
        long until = job.isPending() ? moment.now() : job.outlook().start();
        return Math.max(0, until - job.record().submit());
    }

    long deadline(JobView job) {
        String text = job.request().deadline();
        ZoneId zone = moment.site().map(Site::zone).orElse(ZoneOffset.UTC);
        return text.isEmpty()
                ? Times.UNKNOWN
                : Times.parseFuture(text, job.record().submit(), zone);
    }

    static long cpus(JobView job) {
        return job.resources().get(Tres.CPU);
    }

    static long nodes(JobView job) {
        return Math.max(1, job.resources().get(Tres.NODE));
    }

    /** A pending job that leaves the count open shows how many of its partition's largest nodes it would need. */
    long shownNodes(JobView job) {
        Demand demand = job.details().demand();
        if (demand == null || !job.isPending() || job.request().maxNodes() > 0) {
            return nodes(job);
        }
        int largest = largestNodes.computeIfAbsent(demand.partitionIndex(), this::largestNode);
        return Math.max(nodes(job), (cpus(job) + largest - 1) / largest);
    }

    private int largestNode(int partition) {
        Cluster cluster = moment.cluster();
        return cluster.partitions().get(partition).nodes().stream()
                .mapToInt(name -> cluster.node(cluster.indexOf(name)).cpus())
                .reduce(1, Math::max);
    }

    static long tasks(JobView job) {
        Demand demand = job.details().demand();
        if (demand == null) {
            return cpus(job);
        }
        return demand.tasks() > 0 ? demand.tasks() : nodes(job) * Math.max(1, demand.tasksPerNode());
    }

    static int cpusPerTask(JobView job) {
        Demand demand = job.details().demand();
        return demand == null ? 1 : Math.max(1, demand.cpusPerTask());
    }

    static int minCpusPerNode(JobView job) {
        Demand demand = job.details().demand();
        return demand == null ? 1 : demand.minFreeCpus();
    }

    static boolean asksMemoryPerCpu(JobView job) {
        Demand demand = job.details().demand();
        return demand != null && demand.memoryPerCpu() > 0;
    }

    /** MB for each CPU or each node, as the job asked. */
    static long minMemory(JobView job) {
        Demand demand = job.details().demand();
        if (demand == null) {
            return job.record().requested().get(Tres.MEM) / nodes(job);
        }
        return asksMemoryPerCpu(job) ? demand.memoryPerCpu() : Math.max(0, demand.memoryPerNode());
    }

    /** The signal that ended its script. */
    static int signal(JobView job) {
        JobRecord record = job.record();
        boolean killed = EnumSet.of(JobState.TIMEOUT, JobState.CANCELLED, JobState.PREEMPTED)
                .contains(record.state());
        return record.signal() == 0 && killed && record.started() ? SIGTERM : record.signal();
    }

    static String batchHost(JobView job) {
        String nodes = job.record().nodeList();
        return nodes.isEmpty() ? "" : HostList.expand(nodes).get(0);
    }

    boolean mayRequeue(JobView job) {
        JobRequest request = job.request();
        return isBatch(job)
                && !request.has(JobRequest.Flag.NO_REQUEUE)
                && (request.has(JobRequest.Flag.REQUEUE)
                        || moment.settings().count("JobRequeue", SlurmDefaults.JOB_REQUEUE ? 1 : 0) > 0);
    }

    static boolean isBatch(JobView job) {
        return !job.request().has(JobRequest.Flag.INTERACTIVE);
    }

    static boolean isExclusive(JobView job) {
        Demand demand = job.details().demand();
        return demand != null && demand.exclusive();
    }

    String overSubscribe(JobView job) {
        JobRequest.Sharing sharing = job.request().sharing();
        if (sharing == JobRequest.Sharing.OVERSUBSCRIBE) {
            return "YES";
        }
        if (moment.hasNewerLayouts() || isExclusive(job)) {
            return "NO";
        }
        return sharing == JobRequest.Sharing.USER ? "USER" : "OK";
    }

    String gres(List<Gres> list) {
        return ValueText.gres(list, moment.hasNewerLayouts() ? "gres/" : "gres:");
    }
}
