package dev.slurmlab.backfill.internal;

import dev.slurmlab.api.NodeMask;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Shortcuts;
import java.util.Arrays;

/**
 * Takes an entry past a row of trials with one test. Their spans overlap, so the nodes that are held in the overlap are
 * closed to them all; if the rest cannot hold the job by the last one's retry time, every one would fail. The entry's
 * start in its previous plan says how far is worth trying. That is only a guess, and changes no answer.
 */
final class Leaps {

    private final Shortcuts shortcuts;
    private final NodeSpace space;
    private final NodeMask nodes;
    /** By an entry's slot. */
    private long[] previousStarts = new long[0];

    Leaps(Shortcuts shortcuts, NodeSpace space, int size) {
        this.shortcuts = shortcuts;
        this.space = space;
        nodes = new NodeMask(size);
    }

    void planned(QueueEntry entry, long start) {
        if (entry.slot() >= previousStarts.length) {
            previousStarts = Arrays.copyOf(previousStarts, 2 * entry.slot() + 1);
        }
        previousStarts[entry.slot()] = Math.min(start, space.end());
    }

    /** The first trial time from {@code trial} on that may succeed, for an entry whose candidates are always {@code base}. */
    long past(QueueEntry entry, NodeMask base, long trial, long duration) {
        long goal = entry.slot() < previousStarts.length ? previousStarts[entry.slot()] : 0;
        long from = trial;
        while (from < goal) {
            int overlapEnd = space.lastSlice(from, duration);
            // A release this near is within reach of every trial before it, so the trials cannot miss it.
            int first = space.sliceAt(from);
            int release = space.lastRelease(base, first, Math.min(overlapEnd + 1, space.sliceAt(goal)));
            // A test costs as much as a trial, so it must stand for two.
            if (release == NodeSpace.NONE || space.lastRelease(base, first, release - 1) == NodeSpace.NONE) {
                break;
            }
            long next = space.begin(release);
            nodes.copyFrom(base);
            space.keepUnheld(nodes, release - 1, overlapEnd);
            if (shortcuts.mayFitBy(entry, nodes, next)) {
                goal = from + (next - from) / 2;
            } else {
                from = next;
            }
        }
        return from;
    }
}
