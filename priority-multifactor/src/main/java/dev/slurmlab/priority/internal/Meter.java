package dev.slurmlab.priority.internal;

import dev.slurmlab.api.plugin.Job;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Charges running jobs to their associations. A job is charged by itself for its first and last part of a period; in
 * between it is only a share of its association's rate, so a tick costs the same however many jobs run.
 */
final class Meter {
    private final PriorityConfig config;
    private final Usage usage;
    private final double[] rates;
    private final int[] steadyJobs;
    private final IndexSet steadyAssociations;

    /** The jobs that no tick has charged yet, in order of start. */
    private final Map<Job, Charge> fresh = new LinkedHashMap<>();

    private final IdentityHashMap<Job, Charge> steady = new IdentityHashMap<>();

    private record Charge(int association, double rate) {}

    Meter(PriorityConfig config, Usage usage, int associations) {
        this.config = config;
        this.usage = usage;
        rates = new double[associations];
        steadyJobs = new int[associations];
        steadyAssociations = new IndexSet(associations);
    }

    void start(Job job) {
        double rate = job.billing() * job.qos().usageFactor();
        if (job.association() >= 0 && rate > 0) {
            fresh.put(job, new Charge(job.association(), rate));
        }
    }

    /** Stops charging a job. With {@code chargeRest} it pays for the time since the latest tick. */
    void stop(Job job, long lastTick, long now, boolean chargeRest) {
        Charge charge = steady.remove(job);
        if (charge == null) {
            charge = fresh.remove(job);
        } else {
            leaveRate(charge);
        }
        if (charge != null && chargeRest) {
            usage.chargeLate(charge.association, charge.rate * decayedSeconds(job, lastTick, now));
        }
    }

    /** Charges every running job for the period that ends now, over which usage decays by {@code decay}. */
    void chargePeriod(long lastTick, long now, double decay) {
        double period = (double) (now - lastTick) * decay;
        for (int i = 0; i < steadyAssociations.size(); i++) {
            int association = steadyAssociations.get(i);
            usage.charge(association, rates[association] * period);
        }
        for (Iterator<Map.Entry<Job, Charge>> jobs = fresh.entrySet().iterator(); jobs.hasNext(); ) {
            Map.Entry<Job, Charge> next = jobs.next();
            Job job = next.getKey();
            Charge charge = next.getValue();
            // A job whose nodes are still booting has yet to start.
            if (job.startTime() <= now) {
                usage.charge(charge.association, charge.rate * decayedSeconds(job, lastTick, now));
                joinRate(job, charge);
                jobs.remove();
            }
        }
    }

    private double decayedSeconds(Job job, long lastTick, long now) {
        long seconds = Math.max(0, now - Math.max(lastTick, job.startTime()));
        return (double) seconds * config.decay(seconds);
    }

    private void joinRate(Job job, Charge charge) {
        steady.put(job, charge);
        rates[charge.association] += charge.rate;
        steadyJobs[charge.association]++;
        steadyAssociations.add(charge.association);
    }

    private void leaveRate(Charge charge) {
        rates[charge.association] -= charge.rate;
        if (--steadyJobs[charge.association] == 0) {
            // Rounding may have left a trace.
            rates[charge.association] = 0;
            steadyAssociations.remove(charge.association);
        }
    }
}
