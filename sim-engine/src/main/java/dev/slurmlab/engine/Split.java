package dev.slurmlab.engine;

import com.google.common.base.Splitter;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Submission;
import dev.slurmlab.api.workload.WorkloadEvent;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How {@code Controllers} shares a site out. Each item, such as {@code gpu+debug:BackfillJobMicros=500}, gives some partitions a
 * controller with settings of its own; the rest stay with the first. Every controller knows the whole machine, so that
 * nodes and partitions have the same numbers in all, but takes only the jobs of its own partitions.
 */
final class Split {
    private static final String KEY = "Controllers";
    private static final int MOST = 32;

    /** As in a federation, the high bits of a job's id name its controller. */
    private static final int ID_BITS = 26;

    private static final Set<AdminCommand.Verb> ON_JOBS =
            EnumSet.range(AdminCommand.Verb.CANCEL, AdminCommand.Verb.UPDATE_JOB);

    private final Site site;
    private final Map<String, Integer> byPartition = new HashMap<>();
    private final List<Settings> settings = new ArrayList<>();
    private final int[] byNode;

    Split(Site site) {
        this.site = site;
        settings.add(site.settings());
        byNode = new int[site.cluster().size()];
        site.settings().get(KEY).ifPresent(list -> {
            list.asList().forEach(item -> add(item, list));
            shareNodes(list);
        });
    }

    private void add(String item, Setting list) {
        List<String> parts = Splitter.on(':').splitToList(item);
        for (String name : Splitter.on('+').split(parts.get(0))) {
            if (site.cluster().partition(name).isEmpty() || byPartition.put(name, settings.size()) != null) {
                throw list.invalid(
                        "names '" + name + "', which is no partition or has a controller already",
                        "write it like gpu+debug,long");
            }
        }
        Settings own = site.settings().with("FirstJobId", Long.toString(((long) settings.size() << ID_BITS) + 1));
        for (String assignment : parts.subList(1, parts.size())) {
            if (!assignment.matches(
                    "(?i)(?:Backfill(?:Job|Cycle)Micros|TimerOffset|S(?:queue|control)(?:Rate|Micros))=.*")) {
                throw list.invalid(
                        "gives a controller '" + assignment + "', which is not of its speed or timers",
                        "use BackfillJobMicros, BackfillCycleMicros, TimerOffset, or the rates and times of squeue and scontrol");
            }
            own = own.with(new Setting(assignment.split("=", 2)[0], assignment.split("=", 2)[1], list.location()));
        }
        settings.add(own);
        if (settings.size() > MOST) {
            throw list.invalid("is past the limit of " + MOST + " controllers", "join some with +");
        }
    }

    private void shareNodes(Setting list) {
        Map<String, Partition> first = new HashMap<>();
        for (Partition partition : site.cluster().partitions()) {
            for (String node : partition.nodes()) {
                Partition other = first.computeIfAbsent(node, absent -> partition);
                if (of(other.name()) != of(partition.name())) {
                    throw list.invalid(
                            "parts " + other.name() + " from " + partition.name() + ", though both have node " + node,
                            "give them one controller, with +");
                }
                byNode[site.cluster().indexOf(node)] = of(partition.name());
            }
        }
    }

    int size() {
        return settings.size();
    }

    int of(String partition) {
        return byPartition.getOrDefault(partition, 0);
    }

    int of(JobRequest request) {
        return !request.partitions().isEmpty()
                ? of(request.partitions().get(0))
                : site.cluster().partitions().stream()
                        .filter(Partition::isDefault)
                        .mapToInt(one -> of(one.name()))
                        .findFirst()
                        .orElse(0);
    }

    int ofNode(int node) {
        return byNode[node];
    }

    /** The others' partitions are closed, so that not even a submit filter can send a job there. */
    Site site(int controller) {
        if (size() == 1) {
            return site;
        }
        List<Partition> partitions = site.cluster().partitions().stream()
                .map(one -> of(one.name()) == controller
                        ? one
                        : one.toBuilder().state(Partition.State.INACTIVE).build())
                .toList();
        return site.toBuilder()
                .settings(settings.get(controller))
                .cluster(site.cluster().withPartitions(partitions))
                .build();
    }

    /** A controller's own jobs and the commands on them, and every command on the machine. */
    Stream<WorkloadEvent> events(Stream<WorkloadEvent> all, int controller, Warnings warnings) {
        if (size() == 1) {
            return all;
        }
        Map<String, Integer> byLabel = new HashMap<>();

        return all.mapMulti((event, sink) -> {
            if (event instanceof Submission job) {
                int owner = of(job.request());
                if (owner != 0) {
                    byLabel.put(Long.toString(job.arrayJob() > 0 ? job.arrayJob() : job.label()), owner);
                }
                if (owner == controller) {
                    sink.accept(within(job, controller, warnings));
                }
            } else if (event instanceof AdminCommand command
                    && ON_JOBS.contains(command.verb())
                    && !command.targets().isEmpty()) {
                List<String> own = command.targets().stream()
                        .filter(id -> byLabel.getOrDefault(id.replaceFirst("[_+].*", ""), 0) == controller)
                        .toList();
                if (!own.isEmpty()) {
                    sink.accept(new AdminCommand(
                            command.time(), command.verb(), own, command.options(), command.location()));
                }
            } else {
                sink.accept(event);
            }
        });
    }

    private Submission within(Submission job, int controller, Warnings warnings) {
        List<String> own = job.request().partitions().stream()
                .filter(name -> of(name) == controller)
                .toList();
        if (own.size() == job.request().partitions().size()) {
            return job;
        }
        warnings.warn(
                Location.NONE,
                "a job that names partitions of several controllers keeps only those of the first one's");
        return job.toBuilder()
                .request(job.request().toBuilder().partitions(own).build())
                .build();
    }
}
