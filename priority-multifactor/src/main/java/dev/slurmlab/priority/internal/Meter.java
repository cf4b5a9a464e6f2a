package dev.slurmlab.priority.internal;

import dev.slurmlab.api.plugin.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Charges running jobs to their associations. A job is charged by itself for its first and last part of a period; in
 * between it is only a share of its association's rate, so a tick costs the same however many jobs run.
 */
final class Meter {
    private final PriorityConfig config;
    private final Usage usage;
    private final double[] rates;
    private final int[] steadyJobs;

    /** The decay over each short time, once it has been worked out. */
    private final double[] decays = new double[3601];

    private final IndexSet steadyAssociations;

    /** The jobs that no tick has charged yet, in order of start. Some may have stopped. */
    private final List<Charge> fresh = new ArrayList<>();

    private @Nullable Charge[] bySlot = new Charge[64];

    /** A running job. */
    static final class Charge {
        final Job job;
        final int association;
        final long listPosition;
        final double rate;
        boolean steady;
        boolean stopped;

        Charge(Job job, double rate) {
            this.job = job;
            this.rate = rate;
            association = job.association();
            listPosition = job.listPosition();
        }
    }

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
            if (job.slot() >= bySlot.length) {
                bySlot = Arrays.copyOf(bySlot, 2 * job.slot());
            }
            Charge charge = new Charge(job, rate);
            bySlot[job.slot()] = charge;
            fresh.add(charge);
        }
    }

    /** Stops charging a job. With {@code chargeRest} it pays for the time since the latest tick. */
    void stop(Job job, long lastTick, long now, boolean chargeRest) {
        Charge charge = job.slot() < bySlot.length ? bySlot[job.slot()] : null;
        if (charge == null) {
            return;
        }
        bySlot[job.slot()] = null;
        charge.stopped = true;
        if (charge.steady) {
            leaveRate(charge);
        }
        if (chargeRest) {
            usage.chargeLate(charge.association, billed(charge, lastTick, now));
        }
    }

    /**
     * Charges every running job for the period that ends now, over which usage decays by {@code decay}. Returns those
     * that no tick had charged before.
     */
    List<Charge> chargePeriod(long lastTick, long now, double decay) {
        double period = (double) (now - lastTick) * decay;
        for (int i = 0; i < steadyAssociations.size(); i++) {
            int association = steadyAssociations.get(i);
            usage.charge(association, rates[association] * period);
        }
        List<Charge> joined = new ArrayList<>();
        for (Charge charge : fresh) {
            // A job whose nodes are still booting has yet to start.
            if (!charge.stopped && charge.job.startTime() <= now) {
                usage.charge(charge.association, billed(charge, lastTick, now));
                joinRate(charge);
                joined.add(charge);
            }
        }
        fresh.removeIf(charge -> charge.stopped || charge.steady);
        return joined;
    }

    /** The billing-seconds of a job since the latest tick, decayed. */
    double billed(Charge charge, long lastTick, long now) {
        long seconds = Math.max(0, now - Math.max(lastTick, charge.job.startTime()));
        return charge.rate * ((double) seconds * decay(seconds));
    }

    private double decay(long seconds) {
        if (seconds >= decays.length) {
            return config.decay(seconds);
        }
        if (decays[(int) seconds] == 0) {
            decays[(int) seconds] = config.decay(seconds);
        }
        return decays[(int) seconds];
    }

    private void joinRate(Charge charge) {
        charge.steady = true;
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
