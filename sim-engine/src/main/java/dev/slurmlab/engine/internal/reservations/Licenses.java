package dev.slurmlab.engine.internal.reservations;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.engine.internal.jobs.Entry;
import dev.slurmlab.engine.internal.terms.AdvanceReservation;
import dev.slurmlab.engine.internal.terms.Refused;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The cluster's licence counters. */
public final class Licenses {
    private final Map<String, Long> totals;
    private final Map<String, Long> used = new LinkedHashMap<>();
    private final Map<List<Object>, Long> usedInReservation = new HashMap<>();
    private final Reservations reservations;

    /** Whether a job that asks for more than there are waits, and is not refused. */
    private final boolean allowsExcess;

    public Licenses(Site site, Reservations reservations) {
        allowsExcess = site.settings().options("SchedulerParameters").has("allow_zero_lic");
        this.reservations = reservations;

        totals = site.licenses();
        totals.keySet().forEach(name -> used.put(name, 0L));
    }

    /** Reads a request, refusing one that the cluster could never meet. */
    public Map<String, Long> wanted(JobRequest request) {
        if (request.licenses().isEmpty()) {
            return Map.of();
        }
        try {
            Map<String, Long> wanted = JobRequest.parseLicenses(request.licenses());
            if (wanted.entrySet().stream()
                    .allMatch(one -> one.getValue() >= 0
                            && totals.containsKey(one.getKey())
                            && (allowsExcess || one.getValue() <= totals.get(one.getKey())))) {
                return wanted;
            }
        } catch (InputException e) {
            throw new Refused("Invalid license specification", e.problem());
        }
        throw new Refused("Invalid license specification");
    }

    public static Tres add(Tres tres, Map<String, Long> licenses) {
        Tres sum = tres;
        for (Map.Entry<String, Long> license : licenses.entrySet()) {
            sum = sum.with("license/" + license.getKey().toLowerCase(Locale.ROOT), license.getValue());
        }
        return sum;
    }

    public boolean areFree(Entry entry, long duration) {
        return entry.job.licenses.isEmpty()
                || entry.job.licenses.entrySet().stream()
                        .allMatch(one -> one.getValue() <= free(one.getKey(), entry, duration));
    }

    private long free(String name, Entry entry, long duration) {
        long free = totals.getOrDefault(name, 0L) - used.getOrDefault(name, 0L);
        for (AdvanceReservation other : reservations.withLicense(name, entry, duration)) {
            long unused =
                    other.licenses.getOrDefault(name, 0L) - usedInReservation.getOrDefault(List.of(name, other), 0L);
            free -= Math.max(0, unused);
        }
        return free;
    }

    /** Takes an entry's licences, or with {@code sign} -1 returns them. */
    public void take(Entry entry, int sign) {
        if (entry.job.licenses.isEmpty()) {
            return;
        }
        AdvanceReservation reservation = entry.reservation();
        entry.job.licenses.forEach((name, count) -> {
            used.merge(name, sign * count, Long::sum);
            if (reservation != null) {
                usedInReservation.merge(List.of(name, reservation), sign * count, Long::sum);
            }
        });
    }

    public Map<String, Long> inUse() {
        return Collections.unmodifiableMap(used);
    }
}
