package dev.slurmlab.analysis.metrics;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Tallies jobs: all of them, some chosen groups, and every group of some dimensions. */
public final class Breakdown {
    private static final int EXACT_IF_CHOSEN = 1 << 20;
    private static final int EXACT = 2048;

    private record Chosen(Group group, Predicate<Asked> test, GroupTotals tally) {}

    /** The groups of one dimension. */
    private static final class Division {
        final Dimension dimension;
        final Map<String, GroupTotals> tallies = new HashMap<>();

        Division(Dimension dimension) {
            this.dimension = dimension;
        }

        GroupTotals of(String name) {
            return tallies.computeIfAbsent(name, absent -> new GroupTotals(EXACT));
        }
    }

    /** An association, with the group of its latest job in each division: the next one is mostly in the same. */
    private static final class Member {
        final String name;
        private final String[] groupNames;
        private final GroupTotals[] groups;

        Member(String name, int divisions) {
            this.name = name;
            groupNames = new String[divisions];
            groups = new GroupTotals[divisions];
        }

        GroupTotals join(int place, Division division, String groupName) {
            if (!groupName.equals(groupNames[place])) {
                groupNames[place] = groupName;
                groups[place] = division.of(groupName);
                groups[place].members.add(name);
            }
            return groups[place];
        }
    }

    private final GroupTotals all = new GroupTotals(EXACT_IF_CHOSEN);
    private final List<Chosen> chosen = new ArrayList<>();
    private final List<Division> divisions = new ArrayList<>();
    private final Map<String, Sums> usedByPartition = new HashMap<>();
    private final Table<String, String, Member> members = HashBasedTable.create();

    public Breakdown(List<Dimension> dimensions, List<Group> groups) {
        dimensions.forEach(dimension -> divisions.add(new Division(dimension)));
        for (Group group : groups) {
            if (!group.equals(Group.ALL)) {
                chosen.add(new Chosen(group, group.test(), new GroupTotals(EXACT_IF_CHOSEN)));
            }
        }
    }

    public void add(JobOutcome job) {
        Asked asked = job.asked();
        Member member = memberOf(asked);
        int[] places = job.amounts().placesInUse();
        all.add(job, places);
        if (job.jobs() == 0 && !job.amounts().touchesWindow()) {
            return;
        }
        for (Chosen one : chosen) {
            if (one.test.test(asked)) {
                one.tally.add(job, places);
                one.tally.members.add(member.name);
            }
        }
        for (int i = 0; i < divisions.size(); i++) {
            Dimension dimension = divisions.get(i).dimension;
            // A week is that of the submission, so earlier jobs would bring weeks that are not in the window.
            if (dimension.places(asked) && (job.jobs() > 0 || dimension != Dimension.WEEK)) {
                member.join(i, divisions.get(i), dimension.groupOf(asked)).add(job, places);
            }
        }
        usedByPartition
                .computeIfAbsent(job.ranIn(), absent -> new Sums(Times.UNKNOWN))
                .add(job.amounts(), places);
    }

    /** A new one joins the group of all jobs. */
    private Member memberOf(Asked asked) {
        Member member = members.get(asked.account(), asked.user());
        if (member == null) {
            member = new Member(asked.member(), divisions.size());
            members.put(asked.account(), asked.user(), member);
            all.members.add(member.name);
        }
        return member;
    }

    /** The groups that a job is in. */
    public List<Group> groupsOf(Asked job) {
        List<Group> groups = new ArrayList<>(List.of(Group.ALL));
        chosen.stream().filter(one -> one.test.test(job)).forEach(one -> groups.add(one.group));
        divisions.forEach(division -> groups.add(Group.of(division.dimension, division.dimension.groupOf(job))));
        return groups;
    }

    /** The figures of all jobs, of the chosen groups, and then of each dimension's groups in their order. */
    public Map<Group, Measures> measure(Scope scope) {
        Map<Group, Measures> figures = new LinkedHashMap<>();
        figures.put(Group.ALL, measure(Group.ALL, all, scope));
        chosen.forEach(one -> figures.put(one.group, measure(one.group, one.tally, scope)));
        for (Division division : divisions) {
            if (division.dimension == Dimension.PARTITION) {
                usedByPartition.keySet().stream()
                        .filter(name -> !name.isEmpty())
                        .forEach(division::of);
            }
            division.tallies.keySet().stream()
                    .sorted(division.dimension.order())
                    .forEach(name -> {
                        Group group = Group.of(division.dimension, name);
                        figures.put(group, measure(group, division.of(name), scope));
                    });
        }
        return figures;
    }

    private Measures measure(Group group, GroupTotals tally, Scope scope) {
        Group plain = group.plain();
        boolean isPartition = plain.isOf(Dimension.PARTITION);
        Sums used = isPartition ? usedByPartition.getOrDefault(plain.name(), new Sums(Times.UNKNOWN)) : tally.amounts;
        used.extendTo(scope.window().end());
        tally.amounts.extendTo(scope.window().end());
        Tres capacity = isPartition ? scope.partitions().getOrDefault(plain.name(), Tres.NONE) : scope.machine();
        Metric.Basis basis =
                new Metric.Basis(tally, used, capacity, all.amounts.get(Amount.BILLED), scope, group.equals(Group.ALL));
        return new Measures(basis.ofPlugins(), metric -> metric.measure(basis));
    }
}
