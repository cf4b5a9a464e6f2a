package dev.slurmlab.inspect.moment;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.site.Node;
import java.util.StringJoiner;

/**
 * A node as sinfo and scontrol see it.
 *
 * @param held what its running and suspended jobs hold; only the former hold CPUs
 * @param lastBusy when the last job left it, or one was suspended on it, or when the run began
 */
public record NodeView(Node node, ClusterState.NodeStatus status, Tres held, long lastBusy) {
    public boolean has(ClusterState.NodeFlag flag) {
        return status.flags().contains(flag);
    }

    /** DOWN, IDLE, MIXED or ALLOCATED. Newer releases count a node as mixed while only its memory or GRES are held. */
    public String baseState(boolean newer) {
        if (has(ClusterState.NodeFlag.DOWN)) {
            return "DOWN";
        }
        if (node.state() == Node.State.FUTURE) {
            return "FUTURE";
        }
        if (status.allocatedCpus() >= node.usableCpus()) {
            return "ALLOCATED";
        }
        return status.allocatedCpus() > 0 || (newer && !held.isEmpty()) ? "MIXED" : "IDLE";
    }

    /** The state with its flags, as scontrol shows it: {@code IDLE+DRAIN}. */
    public String fullState(boolean newer) {
        StringJoiner text = new StringJoiner("+").add(baseState(newer));
        if (node.state() == Node.State.CLOUD) {
            text.add("CLOUD");
        }
        for (ClusterState.NodeFlag flag : ClusterState.NodeFlag.values()) {
            boolean applies = switch (flag) {
                case DOWN -> false;
                case PLANNED -> isPlanned(newer);

                default -> has(flag);
            };
            if (applies) {
                text.add(flag == ClusterState.NodeFlag.MAINTENANCE ? "MAINTENANCE+RESERVED" : flag.name());
            }
        }
        return text.toString();
    }

    /** Whether backfill's plan for it shows, which it does on idle nodes and, in newer releases, on mixed ones. */
    public boolean isPlanned(boolean newer) {
        String base = baseState(newer);
        return has(ClusterState.NodeFlag.PLANNED) && (base.equals("IDLE") || (newer && base.equals("MIXED")));
    }
}
