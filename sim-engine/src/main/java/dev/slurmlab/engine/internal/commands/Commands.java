package dev.slurmlab.engine.internal.commands;

import dev.slurmlab.api.Durations;
import dev.slurmlab.api.HostList;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.StateChange;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.AdminCommand;
import dev.slurmlab.engine.internal.admission.Admission;
import dev.slurmlab.engine.internal.nodes.NodeStates;
import dev.slurmlab.engine.internal.nodes.Partitions;
import dev.slurmlab.engine.internal.running.NodeFailures;
import dev.slurmlab.engine.internal.terms.PartitionPolicy;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Timers;
import java.util.Arrays;
import java.util.Locale;

/** Carries out scontrol and scancel calls. One that Slurm would refuse gets a warning, and the run goes on. */
public record Commands(
        Site site,
        Warnings warnings,
        Changes changes,
        Clock clock,
        Timers timers,
        Partitions partitions,
        NodeStates nodeStates,
        Admission admission,
        NodeFailures failures,
        Unmodelled unmodelled,
        JobCommands jobCommands,
        ReservationCommands reservationCommands) {

    private static final Settings ACCESS_LISTS =
            Settings.of("AllowAccounts", "DenyAccounts", "AllowQos", "DenyQos", "AllowGroups");

    /** Executes a command of the workload, or one that describes what {@code reallyHappened} at the site. */
    public void execute(AdminCommand command, boolean reallyHappened) {
        try {
            switch (command.verb()) {
                case UPDATE_NODE -> updateNodes(command, reallyHappened);
                case UPDATE_PARTITION -> updatePartition(command);
                case CREATE_RESERVATION -> reservationCommands.create(command, reallyHappened);
                case UPDATE_RESERVATION -> reservationCommands.update(command);
                case DELETE_RESERVATION -> reservationCommands.delete(command);
                default -> jobCommands.execute(command, refusal -> warn(command, refusal));
            }
        } catch (InputException e) {
            warn(command, e);
        }
    }

    private void warn(AdminCommand command, InputException refusal) {
        warnings.warn(command.location(), "Slurm refuses this command: " + refusal.problem() + "; " + refusal.remedy());
    }

    private void updateNodes(AdminCommand command, boolean reallyHappened) {
        NodeMask nodes = site.cluster().mask(HostList.expand(String.join(",", command.targets())));
        NodeMask returning = nodeStates.outOfService(nodes);
        for (Setting setting : command.options().all()) {
            if (setting.key().equalsIgnoreCase("State")) {
                setState(nodes, setting, command.options());
            } else {
                unmodelled.warnUnless(
                        setting.key().matches("(?i)Reason|Comment|NodeName|Recorded"),
                        setting,
                        "is not modelled in scontrol update");
            }
        }
        returning.andNot(nodeStates.outOfService(nodes));
        if (reallyHappened || command.options().has("Recorded") || returning.isEmpty()) {
            changes.wantPass(StateChange.NODES, null);
        } else {
            awaitAnswers(returning);
        }
    }

    /** A node that was down or drained takes no job until it has answered a ping, which is just after the pass that its return asks for. */
    private void awaitAnswers(NodeMask nodes) {
        nodeStates.setSilent(nodes, true);
        timers.at(clock.now() + 1, () -> changes.wantPass(StateChange.NODES, null));
        timers.at(clock.now() + 2, () -> {
            nodeStates.setSilent(nodes, false);
            changes.wantPass(StateChange.NODES, null);
        });
    }

    private void setState(NodeMask nodes, Setting setting, Settings options) {
        Node.State state = switch (setting.value().toUpperCase(Locale.ROOT)) {
            case "DOWN", "FUTURE" -> Node.State.DOWN;
            case "DRAIN", "DRAINED", "DRAINING", "FAIL", "FAILING" -> Node.State.DRAIN;
            case "RESUME", "IDLE", "UNDRAIN" -> Node.State.UP;
            default -> throw setting.invalid("is not modelled", "use DOWN, DRAIN, RESUME or UNDRAIN");
        };
        for (int node : nodes.toArray()) {
            NodeStates.Outage outage = nodeStates.outage(node);
            if (state == Node.State.UP && outage != null && outage.state() == Node.State.FUTURE) {
                warnings.warn(
                        setting.location(),
                        "node " + site.cluster().node(node).name()
                                + " was FUTURE, so shares of the machine are counted without it");
            }
            boolean staysDown = outage != null
                    && outage.state() == Node.State.DOWN
                    && (state == Node.State.DRAIN || setting.value().equalsIgnoreCase("UNDRAIN"));
            if (!staysDown) {
                nodeStates.set(node, state, options.text("Reason", ""));
            }
        }
        if (state == Node.State.DOWN) {
            // A history's own records show whom its outages killed, and here other jobs may be on the node.
            boolean recorded = options.has("Recorded");
            failures.wentDown(nodes, job -> recorded && job.submission.isOfHistory());
        } else if (state == Node.State.UP) {
            failures.cameBack(nodes);
        }
    }

    private void updatePartition(AdminCommand command) {
        String name = String.join(",", command.targets());
        PartitionPolicy policy = partitions.all().stream()
                .filter(one -> one.partition.name().equals(name))
                .findAny()
                .orElseThrow(
                        () -> new InputException("there is no partition " + name, "name one that slurm.conf defines"));
        Partition.Builder partition = policy.partition.toBuilder();
        Settings options = policy.partition.options();
        for (Setting setting : command.options().all()) {
            switch (setting.key().toLowerCase(Locale.ROOT)) {
                case "state" -> partition.state(partitionState(setting));
                case "maxtime" -> partition.maxTime(Durations.roundUpToMinute(setting.asDuration()));
                case "defaulttime" -> partition.defaultTime(setting.asDuration());
                case "minnodes" -> partition.minNodes((int) setting.asLong(0, Integer.MAX_VALUE));
                case "maxnodes" -> partition.maxNodes((int) setting.asLong(0, Integer.MAX_VALUE));
                case "prioritytier" -> partition.priorityTier((int) setting.asLong(0, 65_533));
                case "priorityjobfactor" -> partition.priorityJobFactor((int) setting.asLong(0, 65_533));
                default -> {
                    unmodelled.warnUnless(
                            ACCESS_LISTS.has(setting.key()), setting, "is not modelled in scontrol update");
                    options = ACCESS_LISTS.has(setting.key()) ? options.with(setting) : options;
                }
            }
        }
        Partition updated = partition.options(options).build();
        admission.reconsiderAfter(() -> partitions.replace(policy.index, updated));
        changes.wantPass(StateChange.NODES, null);
    }

    private static Partition.State partitionState(Setting setting) {
        return Arrays.stream(Partition.State.values())
                .filter(state -> state.name().equalsIgnoreCase(setting.value()))
                .findAny()
                .orElseThrow(() -> setting.invalid("is not a partition's state", "use UP, DOWN, DRAIN or INACTIVE"));
    }
}
