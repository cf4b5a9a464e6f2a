package dev.slurmlab.formats.replay;

import static java.util.Objects.requireNonNull;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Accounts;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.history.Amounts;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Turns the usage that sshare showed after a history into the usage before it: takes away what the history's own jobs
 * left, and undoes the decay of the rest.
 */
public final class StartingUsage {
    private static final long DAY = 86_400;

    /** Slurm charges and decays in steps, so a sum of records differs from its own by a little. */
    private static final double NOISE = 0.03;

    /** After so many half-lives, what is left of the usage before is lost in that noise. */
    private static final int MOST_HALF_LIVES = 4;

    /** Decayed billing-seconds as of a time. */
    private static final class Sum {
        double amount;
        long time;
    }

    private final Site site;
    private final AccountIndex accounts;
    private final long halfLife;
    private final Map<Use, Sum> sums = new HashMap<>();

    StartingUsage(Site site, AccountIndex accounts) {
        this.site = site;
        this.accounts = accounts;
        halfLife = site.settings().duration("PriorityDecayHalfLife", SlurmDefaults.PRIORITY_DECAY_HALF_LIFE);
    }

    void ran(JobRecord job, Use use, long until) {
        Sum sum = sums.computeIfAbsent(use, absent -> new Sum());
        long time = Math.max(sum.time, until);
        sum.amount = sum.amount * decay(time - sum.time) + charge(job, until) * decay(time - until);
        sum.time = time;
    }

    /** What a job's run up to a time is worth then. */
    private double charge(JobRecord job, long until) {
        long span = Math.max(0, until - job.start());
        double seconds = halfLife == 0 ? (double) span : (1 - decay(span)) * (double) halfLife / StrictMath.log(2);
        double running = span == 0 ? 0 : Math.max(0, 1 - (double) Amounts.suspended(job) / (double) span);
        return running
                * seconds
                * (double) job.allocated().get(job.allocated().has(Tres.BILLING) ? Tres.BILLING : Tres.CPU);
    }

    private double decay(long seconds) {
        return halfLife == 0 ? 1 : StrictMath.pow(0.5, (double) seconds / (double) halfLife);
    }

    /** The change to the site, if sshare was run at {@code shownAt} and the history has every job from {@code since} on. */
    UnaryOperator<Site> before(long since, long shownAt, Coverage coverage, Warnings warnings) {
        boolean forgotten =
                (halfLife > 0 && shownAt - since > MOST_HALF_LIVES * halfLife) || period(since) != period(shownAt);
        boolean gap = shownAt < since || shownAt - coverage.lastKnown() > Math.max(DAY, coverage.lastKnown() - since);
        if (gap && !forgotten) {
            warnings.warn(
                    Location.NONE,
                    "sshare was not run when the history ends, so its usage is set aside; fair-share starts from the history's own jobs");
        }
        Map<List<String>, Double> usage = forgotten || gap ? new HashMap<>() : unexplained(since, shownAt);
        // A run charges nothing before the moment of an initial usage, so that must cover the jobs that had begun.
        for (JobRecord job : usage.isEmpty() ? List.<JobRecord>of() : coverage.early()) {
            add(usage, Use.of(job), job.started() ? charge(job, since) : 0);
        }
        return other -> withUsage(other, usage);
    }

    /** The site with this initial usage, by account, user and partition, and no other. */
    public static Site withUsage(Site site, Map<List<String>, Double> usage) {
        Accounts old = site.accounts();
        List<Association> tree = old.associations().stream()
                .map(one -> one.toBuilder()
                        .initialUsage(usage.getOrDefault(AccountIndex.keyOf(one), 0.0))
                        .build())
                .toList();
        return site.toBuilder()
                .accounts(new Accounts(tree, old.qos(), old.users()))
                .build();
    }

    private Map<List<String>, Double> unexplained(long since, long shownAt) {
        Map<List<String>, Double> explained = new HashMap<>();
        sums.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getKey().toString()))
                .forEach(entry -> add(
                        explained, entry.getKey(), entry.getValue().amount * decay(shownAt - entry.getValue().time)));
        Map<List<String>, Double> shown = new LinkedHashMap<>();
        site.accounts().associations().forEach(one -> shown.put(AccountIndex.keyOf(one), one.initialUsage()));
        // The usage of a deleted user stays with the account.
        for (List<String> key : explained.keySet().stream()
                .filter(one -> !shown.containsKey(one))
                .sorted(Comparator.comparing(List::toString))
                .toList()) {
            explained.merge(List.of(key.get(0), "", ""), requireNonNull(explained.get(key)), Double::sum);
        }
        Map<List<String>, Double> rest = new HashMap<>();
        shown.forEach((key, amount) -> {
            double left = amount - explained.getOrDefault(key, 0.0);
            if (left > NOISE * amount) {
                rest.put(key, left / decay(shownAt - since));
            }
        });
        return rest;
    }

    private void add(Map<List<String>, Double> usage, Use use, double amount) {
        double factor = site.accounts().qos(use.qos()).map(Qos::usageFactor).orElse(1.0);
        accounts.user(use)
                .ifPresent(association -> usage.merge(AccountIndex.keyOf(association), factor * amount, Double::sum));
    }

    /** A number that changes at each reset of usage. */
    private long period(long time) {
        LocalDate date = LocalDate.ofInstant(Instant.ofEpochSecond(time), site.zone());
        return switch (site.settings().text("PriorityUsageResetPeriod", "NONE").toUpperCase(Locale.ROOT)) {
            case "DAILY" -> date.toEpochDay();
            case "WEEKLY" ->
                date.with(TemporalAdjusters.previousOrSame(DayOfWeek.SUNDAY)).toEpochDay();
            case "MONTHLY" -> date.withDayOfMonth(1).toEpochDay();
            case "QUARTERLY" -> date.with(IsoFields.DAY_OF_QUARTER, 1).toEpochDay();
            case "YEARLY" -> date.getYear();
            default -> 0;
        };
    }

    /** An association's account, user and partition. */
    public static List<String> keyOf(Association association) {
        return AccountIndex.keyOf(association);
    }
}
