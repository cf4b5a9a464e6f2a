package dev.slurmlab.testkit;

import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Limits;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** Which limits bind a job: a plain reading of Slurm's rules of precedence and inheritance. */
final class BindingLimits {
    /** A job as the counters see it. */
    record Member(String user, int association, Qos qos, List<Partition> partitions) {
        static Member of(HeldJob job) {
            return new Member(job.request().user(), job.association(), job.qos(), List.of(job.partition()));
        }

        boolean countsIn(Qos other) {
            return qos.name().equals(other.name())
                    || partitions.stream().anyMatch(partition -> partition.qos().equals(other.name()));
        }
    }

    /** A limit in force, and the jobs that count towards it. */
    record Bound(String name, long value, Predicate<Member> counts) {}

    /** What a limit that is one number has in place of a TRES. */
    static final String COUNT = "";

    private final Site site;
    private final List<Association> associations;
    private final int[] parents;

    BindingLimits(Site site) {
        this.site = site;
        associations = site.accounts().associations();
        parents = site.accounts().parents();
    }

    /** The bounds of one kind, for one TRES or for {@link #COUNT}, on a job in one partition. */
    List<Bound> bounds(Member job, Limit limit, String tres) {
        for (Qos qos : qosInOrder(job)) {
            OptionalLong value = value(qos.limits(), limit, tres);
            if (value.isPresent()) {
                long amount = limit.isTres() ? absolute(qos, tres, value.getAsLong()) : value.getAsLong();
                Predicate<Member> counts = other -> other.countsIn(qos) && sameOwner(limit, job, other);
                return List.of(new Bound(limit.slurmName() + " of QOS " + qos.name(), amount, counts));
            }
        }
        return isHidden(job, limit) ? List.of() : associationBounds(job, limit, tres);
    }

    private List<Bound> associationBounds(Member job, Limit limit, String tres) {
        List<Bound> bounds = new ArrayList<>();
        for (int at = job.association(); at >= 0 && (limit.isGroup() || bounds.isEmpty()); at = parents[at]) {
            OptionalLong value = value(associations.get(at).limits(), limit, tres);
            if (value.isPresent()) {
                int top = limit.isGroup() ? at : job.association();
                bounds.add(new Bound(
                        limit.slurmName() + " of " + associations.get(at).account() + "/"
                                + associations.get(at).user(),
                        (long) ((double) value.getAsLong() * limitFactor(job, limit)),
                        other -> isWithin(other.association(), top)));
            }
        }
        return bounds;
    }

    private List<Qos> qosInOrder(Member job) {
        List<Qos> order = new ArrayList<>();
        site.accounts().qos(job.partitions().get(0).qos()).ifPresent(order::add);
        order.add(job.qos().has(Qos.Flag.OVER_PART_QOS) ? 0 : order.size(), job.qos());
        return order;
    }

    /** A QOS's limit per account hides an association's limit on its own jobs, too. */
    private boolean isHidden(Member job, Limit limit) {
        Limit perAccount = switch (limit) {
            case MAX_JOBS_PER_USER -> Limit.MAX_JOBS_PER_ACCOUNT;
            case MAX_SUBMIT_JOBS_PER_USER -> Limit.MAX_SUBMIT_JOBS_PER_ACCOUNT;
            default -> limit;
        };
        return qosInOrder(job).stream()
                .anyMatch(qos -> qos.limits().count(perAccount).isPresent());
    }

    private double limitFactor(Member job, Limit limit) {
        if (limit != Limit.GRP_TRES && limit != Limit.MAX_TRES_PER_JOB) {
            return 1;
        }
        return qosInOrder(job).stream()
                .flatMapToDouble(qos -> qos.limitFactor().stream())
                .findFirst()
                .orElse(1);
    }

    /** Under the flag Relative a limit is a percentage; the whole cluster bounds what it is taken of. */
    private long absolute(Qos qos, String tres, long value) {
        if (!qos.has(Qos.Flag.RELATIVE)) {
            return value;
        }
        Tres total = site.cluster().total();
        return total.has(tres) ? (value * total.get(tres) + 99) / 100 : Long.MAX_VALUE;
    }

    private boolean sameOwner(Limit limit, Member job, Member other) {
        if (limit.slurmName().endsWith("PerAccount")) {
            return associations
                    .get(job.association())
                    .account()
                    .equals(associations.get(other.association()).account());
        }
        return !limit.slurmName().endsWith("PerUser") || job.user().equals(other.user());
    }

    private boolean isWithin(int association, int top) {
        return association >= 0 && (association == top || isWithin(parents[association], top));
    }

    private static OptionalLong value(Limits limits, Limit limit, String tres) {
        if (!limit.isTres()) {
            return limits.count(limit);
        }
        return limits.tres(limit).has(tres) ? OptionalLong.of(limits.tres(limit).get(tres)) : OptionalLong.empty();
    }
}
