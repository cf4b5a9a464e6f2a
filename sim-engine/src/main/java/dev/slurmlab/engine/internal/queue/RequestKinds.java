package dev.slurmlab.engine.internal.queue;

import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.jobs.Slots;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Groups the queue's entries by everything that decides whether they fit, so that one can be tested for all. */
public final class RequestKinds {

    /** The entries of one kind, linked through {@link Entry#nextAlike}. */
    static final class Group {
        private final List<@Nullable Object> key;
        private final int number;
        private int position;
        private Entry first;

        private Group(List<@Nullable Object> key, int number, Entry first) {
            this.key = key;
            this.number = number;
            this.first = first;
        }
    }

    private final Map<List<@Nullable Object>, Group> byKey = new HashMap<>();
    private final List<Group> groups = new ArrayList<>();
    private final List<Group> byNumber = new ArrayList<>();
    private final Slots numbers = new Slots();
    private boolean usersDiffer;
    private boolean allDiffer;

    private final List<QueueEntry> samples = new AbstractList<>() {
        @Override
        public QueueEntry get(int index) {
            return groups.get(index).first;
        }

        @Override
        public int size() {
            return groups.size();
        }
    };

    public List<QueueEntry> samples() {
        return samples;
    }

    /** Makes each entry a kind of its own. The queue must still be empty. */
    public void tellAllApart() {
        allDiffer = true;
    }

    /** From now on nodes may belong to a user, so users' entries differ. */
    public void tellUsersApart(List<Entry> listed) {
        if (!usersDiffer) {
            usersDiffer = true;
            listed.forEach(this::remove);
            listed.forEach(this::add);
        }
    }

    void add(Entry entry) {
        // The user matters once nodes can have owners, and the entry itself if its victims are its own affair.
        Object owner = entry.hasOwnVictims || allDiffer ? entry : Integer.valueOf(usersDiffer ? entry.userIndex() : -1);
        List<@Nullable Object> key = Arrays.asList(
                entry.nodeRequest,
                entry.timeLimit(),
                entry.shortestLimit(),
                entry.job.qos().name(),
                entry.reservation(),
                entry.ownsNodes(),
                owner);
        Group group = byKey.get(key);
        if (group == null) {
            group = new Group(key, numbers.take(), entry);
            group.position = groups.size();
            groups.add(group);
            byKey.put(key, group);
            if (group.number == byNumber.size()) {
                byNumber.add(group);
            }
            byNumber.set(group.number, group);
        } else {
            entry.nextAlike = group.first;
            group.first.previousAlike = entry;
            group.first = entry;
        }
        entry.requestKind = group.number;
    }

    void remove(Entry entry) {
        Group group = byNumber.get(entry.requestKind);
        Entry previous = entry.previousAlike;
        Entry next = entry.nextAlike;
        if (next != null) {
            next.previousAlike = previous;
        }
        if (previous != null) {
            previous.nextAlike = next;
        } else if (next != null) {
            group.first = next;
        } else {
            drop(group);
        }

        entry.previousAlike = null;
        entry.nextAlike = null;
    }

    private void drop(Group group) {
        Group last = groups.remove(groups.size() - 1);
        if (group.position < groups.size()) {
            last.position = group.position;
            groups.set(group.position, last);
        }
        byKey.remove(group.key);
        numbers.giveBack(group.number);
    }
}
