package dev.slurmlab.select.common.internal;

/**
 * The bitmap words between the first and last candidate of a question. A question about one partition reads and
 * refreshes only these, so its cost does not grow with the rest of the cluster.
 */
final class WordSpan {
    int first;
    int end;

    WordSpan(int words) {
        end = words;
    }

    void around(long[] nodes) {
        int high = nodes.length;
        while (high > 0 && nodes[high - 1] == 0) {
            high--;
        }
        int low = 0;
        while (low < high && nodes[low] == 0) {
            low++;
        }
        first = low;
        end = high;
    }
}
