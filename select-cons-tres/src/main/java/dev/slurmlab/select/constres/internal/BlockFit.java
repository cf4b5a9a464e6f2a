package dev.slurmlab.select.constres.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.plugin.Demand;
import dev.slurmlab.api.site.BlockMap;
import dev.slurmlab.api.site.Topology;
import dev.slurmlab.select.common.internal.Choice;
import dev.slurmlab.select.common.internal.OfferRule;
import dev.slurmlab.select.common.internal.Offers;
import dev.slurmlab.select.common.internal.SparseMask;
import dev.slurmlab.select.common.internal.TopologyFit;
import dev.slurmlab.select.common.internal.Workspace;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How cons_tres follows blocks. A segment, or a job without any, lies in one <i>group</i>: the smallest listed size that
 * holds it. Within that it may touch only as many <i>subgroups</i>, of the next smaller size, as it needs.
 */
final class BlockFit implements TopologyFit {
    /** How placing a segment ended. */
    private enum Result {
        PLACED,
        /** No group could hold it, and so none will with fewer nodes. */
        NO_GROUP,
        /** The nodes of its group fell short, and another might win if the smallest offer were left out. */
        FELL_SHORT
    }

    private final Workspace space;
    private final Offers offers;
    private final Choice choice;
    private final SparseMask[] blocks;
    private final SparseMask everyBlock;
    private final List<Integer> sizes;
    private final boolean ignoresLargeSegments;
    private final boolean takesLargeSegments;

    /** The nodes that are open to the job, and those of the group at hand whose weight is in play. */
    private final NodeMask open;

    private final long[] inPlay;

    // By block.
    private final int[] nodeCounts;
    private final boolean[] used;

    // The shape of a segment: the blocks in a group and in a subgroup, and how many subgroups it may touch.
    private int groupBlocks;
    private int subgroupBlocks;
    private int mostSubgroups;

    /** The blocks, from and to, in which consolidated segments have begun. */
    private int firstAllowed;

    private int endAllowed;

    BlockFit(Workspace space, Topology.Blocks topology, BlockMap map, Release release) {
        this.space = space;
        offers = space.offers;
        choice = space.choice;
        sizes = topology.sizes();
        blocks = IntStream.range(0, topology.blocks().size())
                .mapToObj(block -> new SparseMask(map.nodes(block)))
                .toArray(SparseMask[]::new);
        open = new NodeMask(space.machine.size());
        Arrays.stream(blocks).forEach(block -> block.addTo(open.words()));
        everyBlock = new SparseMask(open);
        inPlay = new long[open.words().length];
        nodeCounts = new int[blocks.length];
        used = new boolean[blocks.length];
        ignoresLargeSegments = release.has(Release.Behaviour.LARGE_SEGMENTS_ARE_IGNORED);
        takesLargeSegments = release.has(Release.Behaviour.SEGMENTS_MAY_SPAN_BLOCKS);
    }

    @Override
    public boolean guides(OfferRule rule) {
        return everyBlock.intersects(offers.usable());
    }

    @Override
    public boolean overridesOthers() {
        return true;
    }

    @Override
    public boolean fill(OfferRule rule) {
        int asked = rule.demand.segments().size();
        int size = asked == 0 || (asked > rule.minNodes && ignoresLargeSegments) ? rule.minNodes : asked;
        int segments = rule.minNodes / size;
        if (rule.minNodes % size != 0 || (asked > sizes.get(0) && !takesLargeSegments)) {
            return false;
        }
        shape(size);
        while (true) {
            Result result = placeAll(rule, size, segments);
            if (result == Result.PLACED) {
                return true;
            }
            if (!(endAllowed - firstAllowed < blocks.length
                            ? dropAllowed()
                            : result == Result.FELL_SHORT && dropSmallest(rule))
                    || offers.count() < rule.minNodes) {
                return false;
            }
        }
    }

    private void shape(int nodes) {
        int base = sizes.get(0);
        int subgroup = sizes.stream().filter(size -> size < nodes).reduce(base, Math::max);
        groupBlocks = blocksFor(nodes);
        subgroupBlocks = subgroup / base;
        mostSubgroups = (nodes + subgroup - 1) / subgroup;
    }

    /** The blocks in a group of the smallest size that holds so many nodes; all, if none does. */
    private int blocksFor(long nodes) {
        return sizes.stream()
                .filter(size -> size >= nodes)
                .findFirst()
                .map(size -> size / sizes.get(0))
                .orElse(blocks.length);
    }

    private Result placeAll(OfferRule rule, int size, int segments) {
        Demand.Segments wish = rule.demand.segments();
        // With several segments, -w only says where they may go.
        boolean confined = segments > 1 && rule.requiredNodes.length > 0;
        choice.begin(rule, confined ? new int[0] : rule.requiredNodes);
        open.copyFrom(confined ? NodeMask.of(open.size(), rule.requiredNodes) : NodeMask.all(open.size()));
        firstAllowed = 0;
        endAllowed = blocks.length;
        long spreadSize = (long) (size + sizes.get(0) - 1) / sizes.get(0) * sizes.get(0);
        int wholeBlocks =
                wish.consolidated() ? blocksFor(wish.spread() ? spreadSize * segments : rule.minNodes) : blocks.length;
        for (int segment = 0; segment < segments; segment++) {
            choice.aimAtPart(segments);
            Arrays.setAll(nodeCounts, block -> choice.nodesIn(blocks[block], open.words()));
            int first = segment == 0 && choice.count() > 0
                    ? groupOfRequired()
                    : bestGroup(segment == 0 ? wholeBlocks : blocks.length, rule.minNodes);
            if (first < 0) {
                return Result.NO_GROUP;
            }
            firstAllowed = first - first % wholeBlocks;
            endAllowed = Math.min(blocks.length, firstAllowed + wholeBlocks);
            if (!takeFromGroup(first, Math.min(blocks.length, first + groupBlocks), segments == 1)) {
                return Result.FELL_SHORT;
            }
            for (int block = 0; block < blocks.length && wish.spread(); block++) {
                if (used[block]) {
                    blocks[block].removeFrom(open.words());
                }
            }
        }
        return Result.PLACED;
    }

    /** The first block of the one group that has all the required nodes, or -1. */
    private int groupOfRequired() {
        for (int first = 0; first < blocks.length; first += groupBlocks) {
            int required = 0;
            for (int block = first; block < Math.min(blocks.length, first + groupBlocks); block++) {
                required += blocks[block].countIn(choice.nodes().words());
            }
            if (required > 0) {
                return required == choice.count() ? first : -1;
            }
        }
        return -1;
    }

    /**
     * The first block of the group with the lightest node; of those, the last with the fewest nodes. Groups count only
     * within a stretch of {@code wholeBlocks} that has {@code wholeNodes}, unless that stretch is everything.
     */
    private int bestGroup(int wholeBlocks, int wholeNodes) {
        int best = -1;
        int bestTier = 0;
        int bestNodes = 0;
        for (int first = firstAllowed; first < endAllowed; first += groupBlocks) {
            int end = Math.min(blocks.length, first + groupBlocks);
            int nodes = nodesIn(first, end);
            int whole = first - first % wholeBlocks;
            if (nodes < choice.leastNodesLeft()
                    || (wholeBlocks < blocks.length && nodesIn(whole, whole + wholeBlocks) < wholeNodes)
                    || !choice.wouldCover(inFullestSubgroups(first, end), cpusIn(first, end, open.words()))) {
                continue;
            }
            int tier = lightestTier(first, end);
            if (best < 0 || tier < bestTier || (tier == bestTier && nodes <= bestNodes)) {
                best = first;
                bestTier = tier;
                bestNodes = nodes;
            }
        }
        return best;
    }

    private int nodesIn(int first, int end) {
        int nodes = 0;
        for (int block = first; block < Math.min(end, blocks.length); block++) {
            nodes += nodeCounts[block];
        }
        return nodes;
    }

    private long cpusIn(int first, int end, long[] within) {
        long cpus = 0;
        for (int block = first; block < end; block++) {
            cpus += choice.cpusIn(blocks[block], within);
        }
        return cpus;
    }

    private boolean limitsSubgroups() {
        return groupBlocks != subgroupBlocks * mostSubgroups;
    }

    private int inFullestSubgroups(int first, int end) {
        if (!limitsSubgroups()) {
            return nodesIn(first, end);
        }
        int[] counts = new int[(end - first + subgroupBlocks - 1) / subgroupBlocks];
        Arrays.setAll(counts, i -> nodesIn(first + i * subgroupBlocks, first + (i + 1) * subgroupBlocks));
        // A short last subgroup of the whole topology is not counted.
        int counted = Math.min(counts.length, groupBlocks / subgroupBlocks);
        Arrays.sort(counts, 0, counted);
        return Arrays.stream(counts, Math.max(0, counted - mostSubgroups), counted)
                .sum();
    }

    private int lightestTier(int first, int end) {
        int tier = 0;
        while (tier < space.weights.tierCount() - 1 && !bringIntoPlay(tier, first, end, true)) {
            tier++;
        }
        return tier;
    }

    /** Adds the group's nodes of a weight to those in play, and tells whether any are in play now. */
    private boolean bringIntoPlay(int tier, int first, int end, boolean alone) {
        if (alone) {
            Arrays.fill(inPlay, 0);
        }
        space.weights.tier(tier).addTo(inPlay);
        for (int word = 0; word < inPlay.length; word++) {
            inPlay[word] &= open.words()[word];
        }
        return cpusIn(first, end, inPlay) > 0;
    }

    /** Takes every node of the weights that fall short, fills up the blocks so touched, and then adds block by block. */
    private boolean takeFromGroup(int first, int end, boolean hasRequired) {
        int required = hasRequired ? choice.count() : -1;
        long[] before =
                hasRequired ? new long[inPlay.length] : choice.nodes().words().clone();
        for (int tier = 0; tier < space.weights.tierCount(); tier++) {
            if (tier > 0) {
                choice.takeAscending(nodesOf(first, end), inPlay);
            }
            bringIntoPlay(tier, first, end, tier == 0);
            Arrays.setAll(
                    nodeCounts, block -> block < first || block >= end ? 0 : choice.nodesIn(blocks[block], inPlay));
            if (choice.wouldCover(nodesIn(first, end), cpusIn(first, end, inPlay))
                    && (choice.jobGresCount() == 0 || choice.gresWouldDo(nodesOf(first, end), inPlay))) {
                break;
            }
        }
        Arrays.fill(used, false);
        int subgroups = 0;
        for (int block = first; block < end; block++) {
            if (blocks[block].countIn(choice.nodes().words()) > blocks[block].countIn(before)) {
                subgroups += isInUsedSubgroup(block) ? 0 : 1;
                used[block] = true;
                nodeCounts[block] = 0;
            }
        }
        // Slurm looks at the shape only if required or lighter nodes leave something to be added.
        if (subgroups > mostSubgroups && (choice.wantsMore() || choice.count() == required)) {
            return false;
        }
        for (int block = first; block < end; block++) {
            if (used[block]) {
                choice.takeAscending(blocks[block], inPlay);
            }
        }
        return takeBlocks(first, end, mostSubgroups - subgroups);
    }

    private SparseMask nodesOf(int first, int end) {
        NodeMask nodes = new NodeMask(open.size());
        for (int block = first; block < end; block++) {
            blocks[block].addTo(nodes.words());
        }
        return new SparseMask(nodes);
    }

    private boolean takeBlocks(int first, int end, int subgroups) {
        for (int left = subgroups; choice.wantsMore(); ) {
            int best = -1;
            for (int block = first; block < end; block++) {
                if (!used[block] && (best < 0 || compare(block, best) >= 0)) {
                    best = block;
                }
            }
            if (best < 0 || nodeCounts[best] == 0 || (limitsSubgroups() && !isInUsedSubgroup(best) && left-- <= 0)) {
                break;
            }
            used[best] = true;
            choice.takeAscending(blocks[best], inPlay);
        }
        return choice.isAcceptable();
    }

    /** Positive if {@code one} is the better block: by their subgroups, of which one in use comes first, then by themselves. */
    private int compare(int one, int other) {
        int order = 0;
        if (limitsSubgroups() && one / subgroupBlocks != other / subgroupBlocks) {
            order = Boolean.compare(isInUsedSubgroup(one), isInUsedSubgroup(other));
            order = order != 0 ? order : compareFit(inSubgroupOf(one), inSubgroupOf(other));
        }
        return order != 0 ? order : compareFit(nodeCounts[one], nodeCounts[other]);
    }

    /** The smaller that holds the rest, or the larger if neither does. */
    private int compareFit(int nodes, int others) {
        int wanted = Math.max(1, choice.leastNodesLeft());
        return nodes >= wanted && others >= wanted ? Integer.compare(others, nodes) : Integer.compare(nodes, others);
    }

    private int inSubgroupOf(int block) {
        int first = block - block % subgroupBlocks;
        return nodesIn(first, first + subgroupBlocks);
    }

    private boolean isInUsedSubgroup(int block) {
        int first = block - block % subgroupBlocks;
        for (int other = first; other < Math.min(blocks.length, first + subgroupBlocks); other++) {
            if (used[other]) {
                return true;
            }
        }
        return false;
    }

    /** Consolidated segments did not fit where the first went, so they try elsewhere. */
    private boolean dropAllowed() {
        int before = offers.count();
        Arrays.fill(inPlay, 0);
        nodesOf(firstAllowed, endAllowed).addTo(inPlay);
        for (int node = offers.next(0); node >= 0; node = offers.next(node + 1)) {
            if ((inPlay[node >>> 6] >>> node & 1) != 0) {
                offers.drop(node);
            }
        }
        return offers.count() < before;
    }

    /** Leaves out the first of the smallest offers among the nodes that were being taken. */
    private boolean dropSmallest(OfferRule rule) {
        int smallest = -1;
        for (int node = choice.nodes().next(0); node >= 0; node = choice.nodes().next(node + 1)) {
            if (Arrays.binarySearch(rule.requiredNodes, node) < 0
                    && (smallest < 0 || offers.cpus(node) < offers.cpus(smallest))) {
                smallest = node;
            }
        }
        if (smallest >= 0) {
            offers.drop(smallest);
        }
        return smallest >= 0;
    }
}
