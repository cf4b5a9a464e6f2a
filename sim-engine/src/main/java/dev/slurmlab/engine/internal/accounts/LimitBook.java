package dev.slurmlab.engine.internal.accounts;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Limits;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.engine.internal.terms.Identity;
import dev.slurmlab.engine.internal.terms.LimitCheck;
import dev.slurmlab.engine.internal.terms.LimitRules;
import dev.slurmlab.engine.internal.terms.LimitUsage;
import dev.slurmlab.engine.internal.terms.PartitionPolicy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Works out which limits bind which jobs, and owns the counters that they share. */
public final class LimitBook {
    private static final List<String> ALWAYS_TRACKED = List.of(Tres.CPU, Tres.MEM, "energy", Tres.NODE, Tres.BILLING);

    /** The TRES that some limit names, in Slurm's order. */
    final List<String> kinds = new ArrayList<>();
    /** The kinds of limit that are set anywhere and enforced. */
    public final Set<Limit> inUse = EnumSet.noneOf(Limit.class);

    private final Site site;
    private final AssociationTree tree;
    private final boolean enforced;
    private final Map<List<Object>, LimitUsage> counters = new LinkedHashMap<>();
    private final Map<List<Object>, LimitRules> rules = new HashMap<>();

    public LimitBook(Site site, AssociationTree tree, Warnings warnings) {
        this.site = site;
        this.tree = tree;
        enforced = site.enforces("limits");
        Set<String> named = new TreeSet<>();
        Stream.concat(
                        site.accounts().associations().stream().map(Association::limits),
                        site.accounts().qos().stream().map(Qos::limits))
                .forEach(limits -> {
                    inUse.addAll(limits.counts().keySet());
                    inUse.addAll(limits.amounts().keySet());
                    limits.amounts().values().forEach(tres -> named.addAll(tres.names()));
                });
        if (!enforced && !inUse.isEmpty()) {
            warnings.warn(
                    Location.NONE,
                    "limits are set (" + inUse.iterator().next().slurmName()
                            + ", for one), but Slurm applies none unless AccountingStorageEnforce includes limits");
            inUse.clear();
            return;
        }
        Stream.concat(
                        ALWAYS_TRACKED.stream(),
                        site.settings().options("AccountingStorageTRES").all().stream()
                                .map(Setting::key))
                .flatMap(name -> Stream.of(name, name.replaceFirst(":.*", "")))
                .map(AssociationTree::fold)
                .filter(named::remove)
                // Tres finds the names that are its own constants soonest.
                .map(String::intern)
                .forEach(kinds::add);
        named.forEach(name -> warnings.warn(
                Location.NONE, "limits on " + name + " have no effect, since AccountingStorageTRES does not list it"));
    }

    Collection<LimitUsage> counters() {
        return counters.values();
    }

    public LimitRules rulesFor(Identity identity, PartitionPolicy policy) {
        if (inUse.isEmpty()) {
            return LimitRules.NONE;
        }
        List<Object> key = List.of(identity, policy);
        LimitRules known = rules.get(key);
        if (known == null) {
            known = new Draft(identity, policy).finish();
            rules.put(key, known);
        }
        return known;
    }

    /** The rules for one identity and partition while they are being collected. The first level to define a limit wins. */
    private final class Draft {
        private final Identity who;
        private final PartitionPolicy policy;
        private final List<Qos> levels = new ArrayList<>();
        private final List<LimitUsage> counted = new ArrayList<>();
        private final List<LimitCheck> checks = new ArrayList<>();
        private final Set<List<Object>> defined = new HashSet<>();

        Draft(Identity who, PartitionPolicy policy) {
            this.who = who;
            this.policy = policy;
            levels.add(who.qos());
            if (policy.qos != null && !policy.qos.name().equals(who.qos().name())) {
                levels.add(who.qos().has(Qos.Flag.OVER_PART_QOS) ? 1 : 0, policy.qos);
            }
        }

        LimitRules finish() {
            levels.forEach(this::addQos);
            if (site.release().has(Release.Behaviour.SMALLEST_ACCRUAL_LIMIT)) {
                keepSmallestAccrualLimit();
            }
            for (int position : tree.lineage(who.association())) {
                addAssociation(position);
            }
            return new LimitRules(counted, checks, levels.stream().anyMatch(qos -> qos.has(Qos.Flag.DENY_ON_LIMIT)));
        }

        private void addQos(Qos qos) {
            boolean isJobQos = qos.name().equals(who.qos().name());
            Tres whole = !qos.has(Qos.Flag.RELATIVE)
                    ? null
                    : isJobQos ? site.cluster().total() : policy.total;
            for (Limit limit : LimitCheck.ORDER) {
                boolean ignored = (limit.name().contains("ACCRUE") && !isJobQos)
                        || (limit.name().startsWith("MAX_TRES_RUN_MINS")
                                && !site.release().has(Release.Behaviour.MAX_TRES_RUN_MINS));
                for (String tres : ignored ? List.<String>of() : setOn(qos.limits(), limit)) {
                    if (defined.add(List.of(limit, tres))) {
                        long value = value(qos.limits(), limit, tres);
                        add(
                                limit,
                                tres,
                                whole == null || tres.isEmpty() ? value : whole.get(tres) * value / 100,
                                qosCounter(qos, limit),
                                qos.name());
                    }
                }
            }
            // A job counts in both QOS, whichever supplied the limit.
            LimitCheck.ORDER.stream()
                    .filter(limit -> !setOn(qos.limits(), limit).isEmpty())
                    .forEach(limit -> count(qosCounter(qos, limit)));
        }

        private LimitUsage qosCounter(Qos qos, Limit limit) {
            String name = limit.name();
            String scope = name.endsWith("PER_USER")
                    ? "user " + who.user().name()
                    : name.endsWith("PER_ACCOUNT") ? "account " + who.account() : "";
            return counter(List.of(qos.name(), scope), !qos.has(Qos.Flag.NO_DECAY), qos.limits());
        }

        /** Newer releases heed the tightest of a QOS's accrual limits, and older ones the first. */
        private void keepSmallestAccrualLimit() {
            List<LimitCheck> accruals = checks.stream()
                    .filter(check -> check.limit().name().contains("ACCRUE"))
                    .sorted(Comparator.comparingLong(LimitCheck::value))
                    .toList();
            accruals.stream().skip(1).forEach(checks::remove);
        }

        /** The user's association has its own group limits and every maximum that it inherits; the rest have only group limits. */
        private void addAssociation(int position) {
            for (Limit limit : LimitCheck.ORDER) {
                if (limit.isGroup()) {
                    addAssociationLimit(limit, position, position);
                } else if (position == who.association()) {
                    tree.lineage(position).forEach(source -> addAssociationLimit(limit, source, position));
                }
            }
        }

        private void addAssociationLimit(Limit limit, int source, int owner) {
            Limits limits = tree.get(source).limits();
            for (String tres : setOn(limits, limit)) {
                LimitUsage usage = counter(List.of(owner), true, tree.get(owner).limits());
                count(usage);
                // Among associations, group limits do not hide each other.
                List<Object> key = List.of(limit, tres);
                if (!hiddenByAccountLimit(limit) && (limit.isGroup() ? !defined.contains(key) : defined.add(key))) {
                    add(limit, tres, scaled(limit, value(limits, limit, tres)), usage, "");
                }
            }
        }

        private boolean hiddenByAccountLimit(Limit limit) {
            return (limit == Limit.MAX_JOBS_PER_USER && defined.contains(List.of(Limit.MAX_JOBS_PER_ACCOUNT, "")))
                    || (limit == Limit.MAX_SUBMIT_JOBS_PER_USER
                            && defined.contains(List.of(Limit.MAX_SUBMIT_JOBS_PER_ACCOUNT, "")));
        }

        private long scaled(Limit limit, long value) {
            if (limit != Limit.GRP_TRES && limit != Limit.MAX_TRES_PER_JOB) {
                return value;
            }
            return (long) (value
                    * levels.stream()
                            .flatMapToDouble(qos -> qos.limitFactor().stream())
                            .filter(factor -> factor > 0)
                            .findFirst()
                            .orElse(1));
        }

        private void add(Limit limit, String tres, long value, LimitUsage usage, String qos) {
            checks.add(new LimitCheck(
                    limit, tres, kinds.indexOf(tres), value, usage, qos, LimitReasons.of(limit, tres, !qos.isEmpty())));
        }

        private void count(LimitUsage usage) {
            if (!counted.contains(usage)) {
                counted.add(usage);
            }
        }
    }

    private LimitUsage counter(List<Object> key, boolean decays, Limits limits) {
        boolean distinct = site.release().has(Release.Behaviour.LIMITS_COUNT_DISTINCT_NODES)
                && limits.amounts().values().stream().anyMatch(tres -> tres.has(Tres.NODE));
        return counters.computeIfAbsent(key, unused -> new LimitUsage(kinds.size(), decays, distinct));
    }

    /** The TRES for which a limit is set; for a plain count, one empty name if it is set. */
    private List<String> setOn(Limits limits, Limit limit) {
        if (limit.isTres()) {
            return kinds.stream().filter(limits.tres(limit)::has).toList();
        }
        return limits.count(limit).isPresent() ? List.of("") : List.of();
    }

    private static long value(Limits limits, Limit limit, String tres) {
        return limit.isTres()
                ? limits.tres(limit).get(tres)
                : limits.count(limit).orElseThrow();
    }
}
