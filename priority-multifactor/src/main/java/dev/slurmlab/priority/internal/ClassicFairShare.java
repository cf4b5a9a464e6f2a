package dev.slurmlab.priority.internal;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.Share;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;

/**
 * The classic formula, 2 to the power of minus effective usage over shares, and its depth-oblivious variant. As in
 * Slurm, an account's effective usage lags: it is taken before a tick charges the running jobs.
 */
final class ClassicFairShare implements FairShare {
    private static final double LN_2 = StrictMath.log(2);

    /** How sharply an account far from its share overrides its members' own standing, when depth-oblivious. */
    private static final double PARENT_PULL = 5;

    private final ShareTree tree;
    private final Usage usage;
    private final ListWalk walk;
    private final double dampening;
    private final boolean depthOblivious;
    private final double[] normShares;
    private final PerTick effectiveUsage;
    private final PerTick factors;
    private final PerTick groupUsageForUsers;
    private final PerTick groupUsageForAccounts;

    ClassicFairShare(ShareTree tree, Usage usage, double dampening, boolean depthOblivious) {
        this.tree = tree;
        this.usage = usage;
        walk = new ListWalk(usage, tree.size());
        this.dampening = dampening;
        this.depthOblivious = depthOblivious;
        normShares = new double[tree.size()];
        for (int i = 0; i < normShares.length; i++) {
            double fraction = tree.usesParent(i) ? 1 : tree.fraction(i);
            normShares[i] = i == ShareTree.ROOT ? 1 : normShares[tree.group(i)] * fraction;
        }
        effectiveUsage = new PerTick(this::computeEffectiveUsage);
        factors = new PerTick(this::computeFactor);
        groupUsageForUsers = new PerTick(group -> groupUsage(group, true));
        groupUsageForAccounts = new PerTick(group -> groupUsage(group, false));
    }

    @Override
    public void mayWait(Job job) {
        walk.mayWait(job);
    }

    @Override
    public void charged(List<Meter.Charge> joined, ToDoubleFunction<Meter.Charge> billed) {
        walk.walk(joined, billed);
    }

    @Override
    public double factor(int association) {
        return factors.get(association);
    }

    @Override
    public Share share(int association) {
        return new Share(
                normShares[association],
                usage.raw(association),
                association == ShareTree.ROOT ? Double.NaN : normUsage(association, tree.isUser(association)),
                effectiveUsage.get(association),
                factor(association),
                Double.NaN);
    }

    private double computeFactor(int association) {
        if (normShares[association] == 0) {
            return 0;
        }
        // Whole halvings are exact this way, and exp is several times faster than pow.
        double halvings = effectiveUsage.get(association) / normShares[association] / dampening;
        double whole = Math.floor(halvings);
        return Math.scalb(StrictMath.exp((whole - halvings) * LN_2), (int) -whole);
    }

    private double computeEffectiveUsage(int association) {
        if (association == ShareTree.ROOT) {
            return 1;
        }
        int group = tree.group(association);
        double inherited = effectiveUsage.get(group);
        if (tree.usesParent(association)) {
            return inherited;
        }
        double own = normUsage(association, tree.isUser(association));
        if (group == ShareTree.ROOT) {
            return own;
        }
        if (depthOblivious) {
            return obliviousUsage(association, own, inherited);
        }
        return tree.hasShares(group) ? own + (inherited - own) * tree.fraction(association) : inherited;
    }

    private double obliviousUsage(int association, double own, double inherited) {
        double shares = normShares[association];
        if (own == 0 || inherited == 0 || shares == 0) {
            return own;
        }
        int group = tree.group(association);
        double siblings = (tree.isUser(association) ? groupUsageForUsers : groupUsageForAccounts).get(group);
        double parentRatio = inherited / normShares[group];
        double localRatio = (own / shares) / (siblings / normShares[group]);
        double pull = PARENT_PULL * StrictMath.log(parentRatio);
        boolean sameSide = (parentRatio - 1) * (localRatio - 1) >= 0;
        return parentRatio * (sameSide ? localRatio : StrictMath.pow(localRatio, 1 / (1 + pull * pull))) * shares;
    }

    private double groupUsage(int group, boolean charged) {
        double sum = 0;
        for (int member : tree.members(group)) {
            sum += tree.usesParent(member) ? 0 : normUsage(member, charged);
        }
        return sum;
    }

    private double normUsage(int association, boolean charged) {
        double walked = charged ? walk.normUsage(association) : Double.NaN;
        if (!Double.isNaN(walked)) {
            return walked;
        }
        return charged
                ? Ratio.of(usage.amount(association), usage.amount(ShareTree.ROOT))
                : Ratio.of(usage.amountBeforeCharge(association), usage.amountBeforeCharge(ShareTree.ROOT));
    }

    /** A figure of each association, kept until the next tick. */
    private final class PerTick {
        private final IntToDoubleFunction formula;
        private final double[] values = new double[tree.size()];
        private final long[] ticks = new long[tree.size()];

        PerTick(IntToDoubleFunction formula) {
            this.formula = formula;
        }

        double get(int association) {
            if (ticks[association] != usage.tick()) {
                values[association] = formula.applyAsDouble(association);
                ticks[association] = usage.tick();
            }
            return values[association];
        }
    }
}
