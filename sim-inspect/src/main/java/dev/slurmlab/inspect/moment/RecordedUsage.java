package dev.slurmlab.inspect.moment;

import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.api.site.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The decayed usage of each association, summed from job records. */
final class RecordedUsage {

    private final long now;
    private final long halfLife;
    private final Map<List<String>, Association> associations = new LinkedHashMap<>();
    private final Map<List<String>, Double> usage = new HashMap<>();

    RecordedUsage(Optional<Site> site, long now) {
        this.now = now;
        halfLife = site.map(known ->
                        known.settings().duration("PriorityDecayHalfLife", SlurmDefaults.PRIORITY_DECAY_HALF_LIFE))
                .orElse(SlurmDefaults.PRIORITY_DECAY_HALF_LIFE);
        site.ifPresent(known -> known.accounts().associations().forEach(this::register));
        register(Association.ofAccount(Association.ROOT, "").build());
    }

    void add(JobRecord job) {
        String account = job.account().isEmpty() ? Association.ROOT : job.account();
        List<String> key = List.of(account, job.user(), job.partition());
        if (!associations.containsKey(key)) {
            register(Association.ofAccount(account, Association.ROOT).build());
            key = job.user().isEmpty()
                    ? accountKey(account)
                    : register(Association.ofUser(job.user(), account).build());
        }
        Tres held = job.allocated();
        double amount = job.started() ? held.get(held.has(Tres.BILLING) ? Tres.BILLING : Tres.CPU) * seconds(job) : 0;
        for (Association at = associations.get(key); at != null; at = associations.get(accountKey(at.parent()))) {
            usage.merge(keyOf(at), amount, Double::sum);
        }
    }

    List<ShareView> rows() {
        double total = usage.getOrDefault(accountKey(Association.ROOT), 0.0);
        List<ShareView> rows = new ArrayList<>();
        associations.forEach((key, association) -> {
            double raw = usage.getOrDefault(key, 0.0);
            Share share = new Share(Double.NaN, raw, total == 0 ? 0 : raw / total, Double.NaN, Double.NaN, Double.NaN);
            rows.add(new ShareView(association, share, Tres.NONE));
        });
        return rows;
    }

    private double seconds(JobRecord job) {
        long until = job.end() == Times.UNKNOWN ? now : job.end();
        double seconds = decayed(job.start(), until);
        for (TimeSpan span : job.suspensions()) {
            seconds -= decayed(span.start(), Math.min(until, span.end()));
        }
        return Math.max(0, seconds);
    }

    /** What the seconds of a span are worth now. */
    private double decayed(long from, long until) {
        if (halfLife == 0) {
            return (double) (until - from);
        }
        double rate = StrictMath.log(2) / (double) halfLife;
        return (StrictMath.exp(rate * (double) (until - now)) - StrictMath.exp(rate * (double) (from - now))) / rate;
    }

    private List<String> register(Association association) {
        associations.putIfAbsent(keyOf(association), association);
        return keyOf(association);
    }

    private static List<String> keyOf(Association association) {
        return List.of(association.account(), association.user(), association.partition());
    }

    private static List<String> accountKey(String account) {
        return List.of(account, "", "");
    }
}
