package dev.slurmlab.api.site;

import dev.slurmlab.api.NodeMask;
import java.util.Arrays;
import java.util.BitSet;

/** The base blocks of a topology, by node index. Immutable. */
public final class BlockMap {
    private final int[][] members;
    private final int[] blockOf;

    BlockMap(Topology.Blocks topology, Cluster cluster) {
        members = topology.blocks().stream()
                .map(block -> block.nodes().stream()
                        .mapToInt(cluster::indexOf)
                        .filter(node -> node >= 0)
                        .toArray())
                .toArray(int[][]::new);
        blockOf = new int[cluster.size()];
        Arrays.fill(blockOf, -1);
        for (int block = 0; block < members.length; block++) {
            for (int node : members[block]) {
                blockOf[node] = block;
            }
        }
    }

    /** A new mask of the nodes of a block, counted from 0 in written order. */
    public NodeMask nodes(int block) {
        return NodeMask.of(blockOf.length, members[block]);
    }

    /** How many blocks have any of these nodes. */
    public int spannedBy(NodeMask nodes) {
        return touched(nodes).cardinality();
    }

    /** Adds to a mask the other nodes of each block that it touches. */
    public void widen(NodeMask nodes) {
        BitSet touched = touched(nodes);
        for (int block = touched.nextSetBit(0); block >= 0; block = touched.nextSetBit(block + 1)) {
            for (int node : members[block]) {
                nodes.add(node);
            }
        }
    }

    private BitSet touched(NodeMask nodes) {
        BitSet touched = new BitSet();
        for (int node = nodes.next(0); node >= 0; node = nodes.next(node + 1)) {
            if (blockOf[node] >= 0) {
                touched.set(blockOf[node]);
            }
        }
        return touched;
    }
}
