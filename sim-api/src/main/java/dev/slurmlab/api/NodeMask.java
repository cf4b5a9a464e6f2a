package dev.slurmlab.api;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A set of node indices as bitmap words. It is mutable so that schedulers need allocate nothing per test.
 *
 * <p>A mask that the engine hands out is {@link #readOnly}: {@link #copy} it to keep or change it. Masks that are
 * combined must have the same size.
 */
public final class NodeMask {
    private final long[] words;
    private final int size;
    private final boolean readOnly;

    /** An empty mask for a cluster of {@code size} nodes. */
    public NodeMask(int size) {
        this(size, new long[(size + 63) >>> 6], false);
    }

    private NodeMask(int size, long[] words, boolean readOnly) {
        this.size = size;
        this.words = words;
        this.readOnly = readOnly;
    }

    /** A live view through which nothing can be changed. */
    public NodeMask readOnly() {
        return readOnly ? this : new NodeMask(size, words, true);
    }

    private void checkWritable() {
        if (readOnly) {
            throw new UnsupportedOperationException("this NodeMask is read-only; change a copy() of it");
        }
    }

    public static NodeMask all(int size) {
        NodeMask mask = new NodeMask(size);
        Arrays.fill(mask.words, -1L);
        if (size % 64 != 0) {
            mask.words[size >>> 6] = (1L << size) - 1;
        }
        return mask;
    }

    public static NodeMask of(int size, int... nodes) {
        NodeMask mask = new NodeMask(size);
        for (int node : nodes) {
            mask.add(Objects.checkIndex(node, size));
        }
        return mask;
    }

    /** The number of nodes in the cluster, not in this set. */
    public int size() {
        return size;
    }

    /**
     * The words: node {@code n} is bit {@code n % 64} of word {@code n / 64}, and bits beyond the size stay zero. They are
     * live, or of a read-only mask a copy.
     */
    public long[] words() {
        return readOnly ? Arrays.copyOf(words, words.length) : words;
    }

    public boolean contains(int node) {
        return (words[node >>> 6] & (1L << node)) != 0;
    }

    public void add(int node) {
        checkWritable();
        words[node >>> 6] |= 1L << node;
    }

    public void remove(int node) {
        checkWritable();
        words[node >>> 6] &= ~(1L << node);
    }

    public void set(int node, boolean member) {
        if (member) {
            add(node);
        } else {
            remove(node);
        }
    }

    public void clear() {
        checkWritable();
        Arrays.fill(words, 0);
    }

    // Not clone(), which is a call into the JVM until the optimising compiler has run.
    public NodeMask copy() {
        return new NodeMask(size, Arrays.copyOf(words, words.length), false);
    }

    public void copyFrom(NodeMask other) {
        checkWritable();
        System.arraycopy(other.words, 0, words, 0, words.length);
    }

    public void and(NodeMask other) {
        checkWritable();
        for (int i = 0; i < words.length; i++) {
            words[i] &= other.words[i];
        }
    }

    public void andNot(NodeMask other) {
        checkWritable();
        for (int i = 0; i < words.length; i++) {
            words[i] &= ~other.words[i];
        }
    }

    public void or(NodeMask other) {
        checkWritable();
        for (int i = 0; i < words.length; i++) {
            words[i] |= other.words[i];
        }
    }

    public int count() {
        int count = 0;
        for (long word : words) {
            count += Long.bitCount(word);
        }
        return count;
    }

    /** The number of nodes in both masks. */
    public int countShared(NodeMask other) {
        int count = 0;
        for (int i = 0; i < words.length; i++) {
            count += Long.bitCount(words[i] & other.words[i]);
        }
        return count;
    }

    public boolean isEmpty() {
        return next(0) < 0;
    }

    public boolean intersects(NodeMask other) {
        for (int i = 0; i < words.length; i++) {
            if ((words[i] & other.words[i]) != 0) {
                return true;
            }
        }
        return false;
    }

    public boolean containsAll(NodeMask other) {
        for (int i = 0; i < words.length; i++) {
            if ((other.words[i] & ~words[i]) != 0) {
                return false;
            }
        }
        return true;
    }

    /** The lowest member at or above {@code from}, or -1. */
    public int next(int from) {
        if (from >= size) {
            return -1;
        }
        int i = from >>> 6;
        long word = words[i] & (-1L << from);
        while (word == 0) {
            if (++i == words.length) {
                return -1;
            }
            word = words[i];
        }
        return (i << 6) + Long.numberOfTrailingZeros(word);
    }

    /** The members, ascending. */
    public int[] toArray() {
        int[] nodes = new int[count()];
        int at = 0;
        for (int i = 0; i < words.length; i++) {
            for (long word = words[i]; word != 0; word &= word - 1) {
                nodes[at++] = (i << 6) + Long.numberOfTrailingZeros(word);
            }
        }
        return nodes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NodeMask mask && Arrays.equals(words, mask.words);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(words);
    }

    @Override
    public String toString() {
        return Arrays.toString(toArray());
    }
}
