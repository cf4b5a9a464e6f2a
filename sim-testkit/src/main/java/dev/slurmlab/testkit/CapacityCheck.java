package dev.slurmlab.testkit;

import dev.slurmlab.api.HostList;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Gres;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.JobRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Behind {@link Invariants#assertNothingOverAllocated}. */
final class CapacityCheck {
    private final Run run;
    private final Site site;
    private final Cluster cluster;
    private final boolean gang;
    private final boolean peersOverlap;

    CapacityCheck(Run run, Site site) {
        this.run = run;
        this.site = site;
        cluster = site.cluster();
        gang = site.settings().options("PreemptMode").has("GANG");
        peersOverlap = gang
                && site.settings().text("PreemptType", "").equalsIgnoreCase("preempt/partition_prio")
                && !site.selectType().equalsIgnoreCase("select/linear");
    }

    void verify() {
        for (Start start : run.starts()) {
            verifyDemand(start);
            verifyLicenses(start);
            for (int node : start.job().allocation().nodes().toArray()) {
                List<HeldJob> onNode = start.holders().stream()
                        .filter(job -> job.position(node) >= 0)
                        .toList();
                verifyCpus(start, node, onNode);
                verifyMemoryAndGres(start, node, onNode);
                verifyOwner(start, node, onNode);
            }
        }
    }

    private void verifyDemand(Start start) {
        HeldJob job = start.job();
        Demand demand = job.demand();
        NodeMask nodes = job.allocation().nodes();
        start.require(
                nodes.count() >= demand.minNodes() && nodes.count() <= demand.maxNodes(),
                "it had %d nodes for %s",
                nodes.count(),
                demand);
        // Slurm 22.05 loses the CPUs that do not make up whole tasks.
        boolean mayFallShort =
                demand.cpusPerTask() > 1 && site.release().has(Release.Behaviour.GRES_OFFERS_IGNORE_WHOLE_TASKS);
        start.require(
                mayFallShort || demand.overcommit() || job.allocation().totalCpus() >= demand.cpus(),
                "it had only %d of %d CPUs",
                job.allocation().totalCpus(),
                demand.cpus());
        start.require(cluster.mask(job.partition().nodes()).containsAll(nodes), "a node is outside its partition");
        start.require(nodes.containsAll(named(job.request().nodeList())), "it lacks a node of --nodelist");
        start.require(!nodes.intersects(named(job.request().excludeList())), "it has a node of --exclude");
        String feature = job.request().constraint();
        if (feature.matches("\\w+") && job.request().prefer().isEmpty()) {
            for (int node : nodes.toArray()) {
                start.require(cluster.node(node).features().contains(feature), "a node lacks the feature %s", feature);
            }
        }
    }

    private NodeMask named(String hostList) {
        return cluster.mask(HostList.expand(hostList));
    }

    private void verifyCpus(Start start, int node, List<HeldJob> onNode) {
        List<HeldJob> busy =
                onNode.stream().filter(job -> hasCpus(job, start.time())).toList();
        long cpus = cpusInUse(node, busy);
        int layers = gang
                ? 1
                : busy.stream()
                        .mapToInt(job -> job.demand().jobsPerResource())
                        .max()
                        .orElse(1);
        boolean takesSpecialized = busy.stream().anyMatch(job -> job.demand().coreSpec() > 0);
        Node host = cluster.node(node);
        long capacity = (long) layers * (takesSpecialized ? host.cpus() : host.usableCpus());
        start.require(cpus <= capacity, "%s then had %d of %d CPUs in use", host.name(), cpus, capacity);
    }

    /** Slurm slices the partitions of one tier apart, on the same cores, so there the fullest of each tier counts. */
    private long cpusInUse(int node, List<HeldJob> busy) {
        Map<Integer, Map<String, Long>> byTier = new HashMap<>();
        for (HeldJob job : busy) {
            byTier.computeIfAbsent(job.partition().priorityTier(), tier -> new HashMap<>())
                    .merge(job.partition().name(), (long) job.allocation().cpus(job.position(node)), Long::sum);
        }
        return byTier.values().stream()
                .mapToLong(
                        byPartition -> byPartition.values().stream().reduce(0L, peersOverlap ? Math::max : Long::sum))
                .sum();
    }

    /**
     * Gang scheduling suspends jobs just after a start, so the records decide. A job that an administrator resumes has
     * its CPUs back even if others have taken them, so it is not counted either.
     */
    private boolean hasCpus(HeldJob job, long time) {
        boolean mayOverlap = !gang && run.has(AdminCommand.Verb.RESUME);
        return (gang || !job.suspended())
                && run.records().stream()
                        .filter(record -> record.id() == job.id() && record.start() == job.start())
                        .noneMatch(record -> (gang && record.end() == time)
                                || record.suspensions().stream()
                                        .anyMatch(span -> span.start() <= time && (mayOverlap || time < span.end())));
    }

    private void verifyMemoryAndGres(Start start, int node, List<HeldJob> onNode) {
        Node host = cluster.node(node);
        long memory = onNode.stream()
                .mapToLong(job -> job.allocation().memory(job.position(node)))
                .sum();
        start.require(memory <= host.usableMemory(), "%s then had %d MB in use", host.name(), memory);
        for (int kind = 0; kind < host.gres().size(); kind++) {
            long count = 0;
            for (HeldJob job : onNode) {
                count += job.allocation().gres(job.position(node), kind);
            }
            Gres gres = host.gres().get(kind);
            start.require(count <= gres.count(), "%s then had %d of %s in use", host.name(), count, gres);
        }
    }

    private void verifyOwner(Start start, int node, List<HeldJob> onNode) {
        boolean owned = onNode.stream()
                .anyMatch(job -> job.request().sharing() == JobRequest.Sharing.USER
                        || job.partition().exclusiveUser());
        long users = onNode.stream().map(job -> job.request().user()).distinct().count();
        start.require(
                !owned || users <= 1,
                "%s was one user's alone",
                cluster.node(node).name());
    }

    private void verifyLicenses(Start start) {
        for (String name : licenses(start.job()).keySet()) {
            long used = start.holders().stream()
                    .mapToLong(job -> licenses(job).getOrDefault(name, 0L))
                    .sum();
            long total = site.licenses().getOrDefault(name, 0L);
            start.require(used <= total, "%d of %d licences for %s were then in use", used, total, name);
        }
    }

    private static Map<String, Long> licenses(HeldJob job) {
        return JobRequest.parseLicenses(job.request().licenses());
    }
}
