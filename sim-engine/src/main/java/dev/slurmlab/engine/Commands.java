package dev.slurmlab.engine;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.workload.AdminCommand;
import java.util.Arrays;
import java.util.Locale;

/** Carries out scontrol and scancel calls. One that Slurm would refuse gets a warning, and the run goes on. */
final class Commands {
    private static final Settings ACCESS_LISTS =
            Settings.of("AllowAccounts", "DenyAccounts", "AllowQos", "DenyQos", "AllowGroups");

    private final Controller controller;
    private final JobCommands jobs;
    private final ReservationCommands reservations;

    Commands(Controller controller) {
        this.controller = controller;
        jobs = new JobCommands(controller);
        reservations = new ReservationCommands(controller);
    }

    /** Executes a command of the workload, or one that describes what {@code reallyHappened} at the site. */
    void execute(AdminCommand command, boolean reallyHappened) {
        try {
            switch (command.verb()) {
                case UPDATE_NODE -> updateNodes(command);
                case UPDATE_PARTITION -> updatePartition(command);
                case CREATE_RESERVATION -> reservations.create(command, reallyHappened);
                case UPDATE_RESERVATION -> reservations.update(command);
                case DELETE_RESERVATION -> reservations.delete(command);
                default -> jobs.execute(command, refusal -> warn(command, refusal));
            }
        } catch (InputException e) {
            warn(command, e);
        }
    }

    private void warn(AdminCommand command, InputException refusal) {
        controller.warnings.warn(
                command.location(), "Slurm refuses this command: " + refusal.problem() + "; " + refusal.remedy());
    }

    private void updateNodes(AdminCommand command) {
        NodeMask nodes = controller.site.cluster().mask(HostList.expand(String.join(",", command.targets())));
        for (Setting setting : command.options().all()) {
            if (setting.key().equalsIgnoreCase("State")) {
                setState(nodes, setting, command.options());
            } else {
                controller.warnUnless(
                        setting.key().matches("(?i)Reason|Comment|NodeName|Recorded"),
                        setting,
                        "is not modelled in scontrol update");
            }
        }
        controller.mainPass.request();
    }

    private void setState(NodeMask nodes, Setting setting, Settings options) {
        Node.State state = switch (setting.value().toUpperCase(Locale.ROOT)) {
            case "DOWN", "FUTURE" -> Node.State.DOWN;
            case "DRAIN", "DRAINED", "DRAINING", "FAIL", "FAILING" -> Node.State.DRAIN;
            case "RESUME", "IDLE", "UNDRAIN" -> Node.State.UP;
            default -> throw setting.invalid("is not modelled", "use DOWN, DRAIN, RESUME or UNDRAIN");
        };
        for (int node : nodes.toArray()) {
            NodeStates.Outage outage = controller.states.outage(node);
            boolean staysDown = outage != null
                    && outage.state() == Node.State.DOWN
                    && (state == Node.State.DRAIN || setting.value().equalsIgnoreCase("UNDRAIN"));
            if (!staysDown) {
                controller.states.set(node, state, options.text("Reason", ""));
            }
        }
        if (state == Node.State.DOWN) {
            // A history's own records show whom its outages killed, and here other jobs may be on the node.
            boolean recorded = options.has("Recorded");
            controller.lifecycle.nodesFailed(nodes, job -> recorded && job.submission.isOfHistory());
        }
    }

    private void updatePartition(AdminCommand command) {
        String name = String.join(",", command.targets());
        PartitionPolicy policy = controller.partitions.all().stream()
                .filter(one -> one.partition.name().equals(name))
                .findAny()
                .orElseThrow(
                        () -> new InputException("there is no partition " + name, "name one that slurm.conf defines"));
        Partition.Builder partition = policy.partition.toBuilder();
        Settings options = policy.partition.options();
        for (Setting setting : command.options().all()) {
            switch (AssociationTree.fold(setting.key())) {
                case "state" -> partition.state(partitionState(setting));
                case "maxtime" -> partition.maxTime(Durations.roundUpToMinute(setting.asDuration()));
                case "defaulttime" -> partition.defaultTime(setting.asDuration());
                case "minnodes" -> partition.minNodes((int) setting.asLong(0, Integer.MAX_VALUE));
                case "maxnodes" -> partition.maxNodes((int) setting.asLong(0, Integer.MAX_VALUE));
                case "prioritytier" -> partition.priorityTier((int) setting.asLong(0, 65_533));
                case "priorityjobfactor" -> partition.priorityJobFactor((int) setting.asLong(0, 65_533));
                default -> {
                    controller.warnUnless(
                            ACCESS_LISTS.has(setting.key()), setting, "is not modelled in scontrol update");
                    options = ACCESS_LISTS.has(setting.key()) ? options.with(setting) : options;
                }
            }
        }
        controller.partitions.replace(policy.index, partition.options(options).build());
        controller.jobs.pending().forEach(controller.admission::reconsider);
        controller.mainPass.request();
    }

    private static Partition.State partitionState(Setting setting) {
        return Arrays.stream(Partition.State.values())
                .filter(state -> state.name().equalsIgnoreCase(setting.value()))
                .findAny()
                .orElseThrow(() -> setting.invalid("is not a partition's state", "use UP, DOWN, DRAIN or INACTIVE"));
    }
}
