package dev.slurmlab.priority.internal;

import dev.slurmlab.api.site.Association;
import java.util.Arrays;
import java.util.List;

/**
 * The decayed usage of each association. Amounts are stored divided by one scale, so decay touches none of them, and
 * they are comparable only with each other.
 */
final class Usage {
    private static final double SMALLEST_SCALE = 0x1p-200;

    private final ShareTree tree;
    private final double[] amounts;

    /** Charges for jobs that ended since the latest tick, which its factors must not see. */
    private final double[] late;

    private final IndexSet chargedLate;
    private final double[] beforeCharge;
    private final long[] chargedAt;
    private final IndexSet changed;
    private double scale = 1;
    private long tick = 1;

    Usage(ShareTree tree, List<Association> associations) {
        this.tree = tree;
        amounts = new double[tree.size()];
        late = new double[tree.size()];
        chargedLate = new IndexSet(tree.size());
        beforeCharge = new double[tree.size()];
        chargedAt = new long[tree.size()];
        changed = new IndexSet(tree.size());
        for (int i = 0; i < tree.size(); i++) {
            addUpwards(amounts, i, associations.get(i).initialUsage(), changed);
        }
    }

    /** Counts the ticks, so that results can be kept until the next. It is never 0. */
    long tick() {
        return tick;
    }

    /** The amount at the latest tick. */
    double amount(int association) {
        return amounts[association];
    }

    /** The amount at the latest tick, before that charged the running jobs. */
    double amountBeforeCharge(int association) {
        return chargedAt[association] == tick ? beforeCharge[association] : amounts[association];
    }

    /** Billing-seconds as of now: sshare's RawUsage. */
    double raw(int association) {
        return (amounts[association] + late[association]) * scale;
    }

    /** The associations whose amounts have changed since the reader last cleared this set. */
    IndexSet changed() {
        return changed;
    }

    /** Begins a tick: takes in the late charges, then decays everything. */
    void decay(double factor) {
        tick++;
        for (int i = 0; i < chargedLate.size(); i++) {
            int association = chargedLate.get(i);
            amounts[association] += late[association];
            late[association] = 0;
            changed.add(association);
        }
        chargedLate.clear();
        scale *= factor;
        if (scale < Double.MIN_NORMAL) {
            reset();
        } else if (scale < SMALLEST_SCALE) {
            // A power of two keeps ties exact.
            double power = Math.scalb(1.0, Math.getExponent(scale));
            multiplyAll(power);
            scale /= power;
        }
    }

    /** Charges a running job's billing-seconds as part of the present tick. */
    void charge(int association, double billed) {
        double amount = amountOf(billed);
        for (int at = association; at >= 0; at = tree.parent(at)) {
            if (chargedAt[at] != tick) {
                chargedAt[at] = tick;
                beforeCharge[at] = amounts[at];
                changed.add(at);
            }
            amounts[at] += amount;
        }
    }

    /** The amount that so many billing-seconds are now. */
    double amountOf(double billed) {
        return billed / scale;
    }

    /** Charges billing-seconds between ticks. */
    void chargeLate(int association, double billed) {
        addUpwards(late, association, amountOf(billed), chargedLate);
    }

    void reset() {
        Arrays.fill(late, 0);
        multiplyAll(0);
        scale = 1;
    }

    private void multiplyAll(double factor) {
        for (int i = 0; i < amounts.length; i++) {
            amounts[i] *= factor;
            changed.add(i);
        }
    }

    private void addUpwards(double[] sums, int association, double amount, IndexSet touched) {
        for (int at = association; at >= 0; at = tree.parent(at)) {
            sums[at] += amount;
            touched.add(at);
        }
    }
}
