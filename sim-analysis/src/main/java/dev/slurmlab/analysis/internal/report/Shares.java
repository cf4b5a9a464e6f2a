package dev.slurmlab.analysis.internal.report;

import dev.slurmlab.analysis.internal.metrics.Dimension;
import dev.slurmlab.analysis.internal.metrics.JobRecords;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** What each account and user was given, against what the fair-share tree entitles it to. */
final class Shares {
    /** Both are shares of 1; {@code entitled} is NaN where the tree is unknown. */
    record Row(String name, double delivered, double entitled) {}

    private record Member(String account, String user) {}

    private final Map<Member, Double> usage = new LinkedHashMap<>();

    void add(JobRecord job, TimeSpan span) {
        if (job.submit() > span.end() || (job.end() != Times.UNKNOWN && job.end() < span.start())) {
            return;
        }
        long seconds = JobRecords.running(job, span.end()).stream()
                .mapToLong(span::shared)
                .sum();
        long billing = job.allocated().get(job.allocated().has(Tres.BILLING) ? Tres.BILLING : Tres.CPU);
        usage.merge(new Member(job.account(), job.user()), (double) billing * seconds, Double::sum);
    }

    /** The tree that a simulation makes when it is given none: one share each. */
    Accounts equalShares() {
        Set<Association> tree = new LinkedHashSet<>(
                List.of(Association.ofAccount(Association.ROOT, "").build()));
        for (Member member : usage.keySet()) {
            if (!member.account().equals(Association.ROOT) && !member.account().isEmpty()) {
                tree.add(Association.ofAccount(member.account(), Association.ROOT)
                        .build());
            }
            tree.add(Association.ofUser(member.user(), member.account())
                    .parent(member.account().isEmpty() ? Association.ROOT : member.account())
                    .build());
        }
        return new Accounts(List.copyOf(tree), List.of(), List.of());
    }

    /** The accounts or the users, the best served first. */
    List<Row> by(Dimension dimension, Accounts accounts) {
        Function<Member, String> name = dimension == Dimension.USER ? Member::user : Member::account;
        double total = usage.values().stream().mapToDouble(Double::doubleValue).sum();
        Map<Member, Double> entitled = entitlements(accounts);
        Map<String, Row> rows = new TreeMap<>();
        usage.forEach((member, used) -> rows.merge(
                name.apply(member),
                new Row(
                        name.apply(member),
                        used / total,
                        entitled.getOrDefault(member, entitled.isEmpty() ? Double.NaN : 0)),
                (one, other) -> new Row(one.name, one.delivered + other.delivered, one.entitled + other.entitled)));
        return rows.values().stream()
                .sorted(Comparator.comparingDouble(Row::delivered).reversed())
                .toList();
    }

    // Shares are divided among those who submitted jobs, since the others' go unclaimed.
    private Map<Member, Double> entitlements(Accounts accounts) {
        List<Association> tree = accounts.associations();
        int[] parents = effectiveParents(accounts);
        double[] claims = new double[tree.size()];
        double[] childClaims = new double[tree.size()];
        for (int i = tree.size() - 1; i > 0; i--) {
            Association one = tree.get(i);
            if (one.isUser() ? usage.containsKey(member(one)) : childClaims[i] > 0) {
                claims[i] = one.shares() == Association.PARENT_SHARES ? 1 : (double) one.shares();
                childClaims[parents[i]] += claims[i];
            }
        }
        Map<Member, Double> entitled = new LinkedHashMap<>();
        double[] shares = new double[tree.size()];
        for (int i = 0; i < shares.length; i++) {
            shares[i] = i == 0 ? 1 : claims[i] == 0 ? 0 : shares[parents[i]] * claims[i] / childClaims[parents[i]];
            if (tree.get(i).isUser() && claims[i] > 0) {
                entitled.merge(member(tree.get(i)), shares[i], Double::sum);
            }
        }
        return entitled;
    }

    // The children of an account with Fairshare=parent compete one level up.
    private static int[] effectiveParents(Accounts accounts) {
        int[] parents = accounts.parents();
        for (int i = 1; i < parents.length; i++) {
            if (parents[i] > 0 && accounts.associations().get(parents[i]).shares() == Association.PARENT_SHARES) {
                parents[i] = parents[parents[i]];
            }
        }
        return parents;
    }

    private static Member member(Association association) {
        return new Member(association.account(), association.user());
    }
}
