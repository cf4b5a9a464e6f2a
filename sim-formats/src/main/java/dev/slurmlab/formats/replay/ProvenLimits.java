package dev.slurmlab.formats.replay;

import com.google.common.primitives.ImmutableLongArray;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.JobId;
import dev.slurmlab.api.Location;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Limits;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.history.Amounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A job that ran proves that no limit of its day forbade it. A limit that would is raised, to just what ran. */
final class ProvenLimits {
    static final String LIFTED = "jobs of the history go beyond today's limits, which are raised to what ran";
    private static final List<Limit> ON_SUBMISSIONS =
            List.of(Limit.GRP_SUBMIT_JOBS, Limit.MAX_SUBMIT_JOBS_PER_ACCOUNT, Limit.MAX_SUBMIT_JOBS_PER_USER);
    private static final List<Limit> ON_SIZE = List.of(
            Limit.GRP_TRES,
            Limit.MAX_TRES_PER_JOB,
            Limit.MAX_TRES_PER_USER,
            Limit.MAX_TRES_PER_ACCOUNT,
            Limit.MAX_TRES_PER_NODE,
            Limit.MAX_TRES_MINS_PER_JOB,
            Limit.GRP_TRES_RUN_MINS,
            Limit.MAX_TRES_RUN_MINS_PER_USER,
            Limit.MAX_TRES_RUN_MINS_PER_ACCOUNT);

    /** One job does not show what these were, so one that would stop it altogether is cleared. */
    private static final List<Limit> CLEARED = List.of(
            Limit.GRP_JOBS,
            Limit.MAX_JOBS_PER_USER,
            Limit.MAX_JOBS_PER_ACCOUNT,
            Limit.GRP_TRES_MINS,
            Limit.GRP_WALL,
            Limit.MIN_TRES_PER_JOB);

    /** A limit as one QOS or association sets it; {@code tres} is empty for a plain number. */
    private record Bound(String qos, List<String> association, Limit limit, String tres, long value) {
        Limits raised(Limits limits, long to) {
            boolean same = limit.isTres()
                    ? limits.tres(limit).get(tres) == value
                    : limits.count(limit).orElse(-1) == value;
            return !same
                    ? limits
                    : limit.isTres() ? limits.with(limit, Tres.parse(tres + "=" + to)) : limits.with(limit, to);
        }
    }

    /** What binds the jobs of one {@link Use}, and the logs of comings and goings in which they count. */
    private record Rules(List<Bound> bounds, List<ImmutableLongArray.Builder> logs) {}

    private record Need(long amount, Location where) {}

    private record Counter(Bound bound, String scope) {}

    private final Site site;
    private final AccountIndex accounts;
    private final Amendments amendments;
    private final boolean enforced;
    private final boolean safe;
    private final Map<Use, Rules> rules = new HashMap<>();
    private final Map<Counter, ImmutableLongArray.Builder> logs = new LinkedHashMap<>();
    private final Map<Bound, Need> needs = new LinkedHashMap<>();

    private Need largestArray = new Need(0, Location.NONE);

    ProvenLimits(Site site, AccountIndex accounts, Amendments amendments) {
        this.site = site;
        this.accounts = accounts;
        this.amendments = amendments;
        safe = site.enforces("safe");
        enforced = site.enforces("limits") && !isOverridden("AccountingStorageEnforce");
    }

    /** What is given with --set is a new rule, and may refuse jobs. */
    private boolean isOverridden(String key) {
        return site.settings()
                .get(key)
                .filter(setting -> setting.location().source().equals("--set"))
                .isPresent();
    }

    void add(JobRecord job, Use use, Optional<Partition> partition, Location where) {
        JobId id = JobId.parse(job.displayId());
        largestArray = id.lastTask() >= largestArray.amount ? new Need(id.lastTask() + 1, where) : largestArray;

        if (!enforced || job.submit() == Times.UNKNOWN) {
            return;
        }
        Rules binding = rules.computeIfAbsent(use, absent -> rules(use, partition));
        for (Bound bound : job.started() ? binding.bounds : List.<Bound>of()) {
            need(bound, amount(bound, job), where);
        }
        for (ImmutableLongArray.Builder log : binding.logs) {
            // Sorted, these put a second's ends before its submissions.
            for (long task = Math.min(id.count(), site.settings().count("MaxJobCount", 1 << 20)); task > 0; task--) {
                log.add(2 * job.submit() + 1).add(2 * (job.end() == Times.UNKNOWN ? Times.NEVER : job.end()));
            }
        }
    }

    private static Need greater(Need one, Need other) {
        return other.amount > one.amount ? other : one;
    }

    private void need(Bound bound, long amount, Location where) {
        if (bound.limit == Limit.MIN_TRES_PER_JOB ? amount < bound.value : amount > bound.value) {
            needs.merge(bound, new Need(amount, where), ProvenLimits::greater);
        }
    }

    private long amount(Bound bound, JobRecord job) {
        long minutes = Durations.roundUpToMinute(Math.min(job.timeLimit(), Durations.YEAR)) / 60;
        long charged = safe ? minutes : Math.max(1, Amounts.elapsed(job) / 60);
        long held = job.allocated().get(bound.tres);
        return switch (bound.limit) {
            case MAX_WALL -> minutes;
            case GRP_JOBS, MAX_JOBS_PER_USER, MAX_JOBS_PER_ACCOUNT -> 1;
            case GRP_WALL -> charged;
            case GRP_TRES_MINS -> held * charged;

            case MAX_TRES_PER_NODE -> held / Math.max(1, job.allocated().get(Tres.NODE));
            case MAX_TRES_MINS_PER_JOB, GRP_TRES_RUN_MINS, MAX_TRES_RUN_MINS_PER_USER, MAX_TRES_RUN_MINS_PER_ACCOUNT ->
                held * minutes;
            default -> held;
        };
    }

    private Rules rules(Use use, Optional<Partition> partition) {
        List<Association> lineage = accounts.lineage(use);
        String named = !use.qos().isEmpty()
                ? use.qos()
                : lineage.stream()
                        .map(Association::defaultQos)
                        .filter(name -> !name.isEmpty())
                        .findFirst()
                        .orElse(Qos.NORMAL);
        List<Qos> levels = new ArrayList<>();
        partition.flatMap(one -> site.accounts().qos(one.qos())).ifPresent(levels::add);
        site.accounts()
                .qos(named)
                .ifPresent(own -> levels.add(own.has(Qos.Flag.OVER_PART_QOS) ? 0 : levels.size(), own));
        levels.removeIf(qos -> qos.has(Qos.Flag.RELATIVE));
        List<ImmutableLongArray.Builder> counted = new ArrayList<>();
        for (Limit limit : ON_SUBMISSIONS) {
            for (Bound bound : bounds(limit, levels, lineage)) {
                String account = accounts.accountOf(use);
                String scope = limit.isGroup()
                        ? ""
                        : limit == Limit.MAX_SUBMIT_JOBS_PER_ACCOUNT
                                ? account
                                : bound.qos.isEmpty()
                                        ? AccountIndex.keyOf(lineage.get(0)).toString()
                                        : use.user();
                counted.add(logs.computeIfAbsent(new Counter(bound, scope), absent -> ImmutableLongArray.builder()));
            }
        }
        return new Rules(
                Stream.of(List.of(Limit.MAX_WALL), ON_SIZE, CLEARED)
                        .flatMap(List::stream)
                        .flatMap(limit -> bounds(limit, levels, lineage).stream())
                        .toList(),
                counted);
    }

    /** The first level that sets a limit hides the later ones, except that associations' group limits all apply. */
    private static List<Bound> bounds(Limit limit, List<Qos> levels, List<Association> lineage) {
        List<Bound> all = new ArrayList<>();
        levels.forEach(qos -> all.addAll(setOn(qos.name(), List.of(), qos.limits(), limit)));
        lineage.forEach(one -> all.addAll(setOn("", AccountIndex.keyOf(one), one.limits(), limit)));
        Set<String> hidden = new HashSet<>();
        return all.stream()
                .filter(bound -> (limit.isGroup() && bound.qos.isEmpty())
                        ? !hidden.contains(bound.tres)
                        : hidden.add(bound.tres))
                .toList();
    }

    private static List<Bound> setOn(String qos, List<String> association, Limits limits, Limit limit) {
        return limit.isTres()
                ? limits.tres(limit).names().stream()
                        .map(tres -> new Bound(
                                qos,
                                association,
                                limit,
                                tres,
                                limits.tres(limit).get(tres)))
                        .toList()
                : limits.count(limit).stream()
                        .mapToObj(value -> new Bound(qos, association, limit, "", value))
                        .toList();
    }

    void finish() {
        logs.forEach((counter, log) -> need(counter.bound, peak(log.build().toArray()), Location.NONE));
        needs.forEach(this::raise);
    }

    void admitArrays(Amendments changes) {
        String key = "MaxArraySize";
        if (largestArray.amount > site.settings().count(key, 1001) && !isOverridden(key)) {
            changes.note(largestArray.where, LIFTED, key + " to " + largestArray.amount);
            changes.wholeSite.add(one ->
                    !one.settings().text(key, "").equals(site.settings().text(key, ""))
                            ? one
                            : one.toBuilder()
                                    .settings(one.settings().with(key, Long.toString(largestArray.amount)))
                                    .build());
        }
    }

    private void raise(Bound bound, Need need) {
        String owner = bound.qos.isEmpty()
                ? (bound.association.get(1).isEmpty()
                        ? "account " + bound.association.get(0)
                        : "user " + bound.association.get(1))
                : "QOS " + bound.qos;
        long to = CLEARED.contains(bound.limit) || bound.value == 0 ? -1 : need.amount;
        String limit = bound.limit.slurmName() + " of " + owner;
        if (to < 0) {
            amendments.note(
                    need.where, "jobs of the history ran that today's limits would stop; those are cleared", limit);
        } else {
            amendments.note(need.where, LIFTED, limit + " to " + (bound.tres.isEmpty() ? "" : bound.tres + "=") + to);
        }
        if (bound.qos.isEmpty()) {
            amendments.associations.put(
                    bound.association,
                    one -> one.toBuilder()
                            .limits(bound.raised(one.limits(), to))
                            .build());
        } else {
            amendments.qos.put(
                    bound.qos,
                    one -> one.toBuilder()
                            .limits(bound.raised(one.limits(), to))
                            .build());
        }
    }

    private static long peak(long[] log) {
        Arrays.sort(log);
        long peak = 0;
        long present = 0;
        for (long entry : log) {
            present += entry % 2 == 1 ? 1 : -1;
            peak = Math.max(peak, present);
        }
        return peak;
    }
}
