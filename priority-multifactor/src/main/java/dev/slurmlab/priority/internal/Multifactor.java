package dev.slurmlab.priority.internal;

import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PriorityContext;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.PriorityTerm;
import dev.slurmlab.api.plugin.QueueEntry;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.plugin.SiteFactor;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.site.TresWeight;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** priority/multifactor. Priorities are frozen between ticks, which come every {@code PriorityCalcPeriod}. */
final class Multifactor implements PriorityPolicy {
    private final PriorityContext context;
    private final PriorityConfig config;
    private final boolean accrueAlways;
    private final boolean increaseOnly;
    private final boolean accounted;
    private final boolean sizesByWholeNodes;
    private final boolean chargesAtEnd;
    private final int associations;
    private final Usage usage;
    private final Meter meter;
    private final FairShare fairShare;
    private final double periodDecay;
    private final long chargesFrom;
    private final @Nullable SiteFactor siteFactor;
    private TermTable table;
    private long lastTick = Times.UNKNOWN;
    private long nextReset = Times.NEVER;

    Multifactor(PriorityContext context) {
        this.context = context;
        Site site = context.site();
        config = new PriorityConfig(site, context.warnings());
        accrueAlways = config.has(PriorityFlag.ACCRUE_ALWAYS);
        increaseOnly = config.has(PriorityFlag.INCR_ONLY);
        accounted = site.hasAccounting();
        sizesByWholeNodes = config.jobSizeWeight > 0 && context.allocatesWholeNodes();
        chargesAtEnd = site.enforces("limits");
        ShareTree tree = new ShareTree(site.accounts());
        associations = tree.size();
        usage = new Usage(tree, site.accounts().associations());
        meter = new Meter(config, usage, associations);
        fairShare = FairShare.of(config, tree, usage);
        periodDecay = config.decay(config.calcPeriod);
        chargesFrom = context.initialUsageTime();
        siteFactor = context.siteFactor().orElse(null);
        StaticFactors factors = new StaticFactors(config, site);
        table = new TermTable(config, factors);
        warnOfAbsentTres(factors);
    }

    @Override
    public long priority(QueueEntry entry) {
        followPartitionUpdates();
        table.put(entry);
        mayWait(entry.job());
        return sum(entry, context.now());
    }

    @Override
    public long refreshed(QueueEntry entry) {
        enterAsPlaced(entry);
        long priority = sum(entry, lastTick);
        return increaseOnly ? Math.max(priority, entry.priority()) : priority;
    }

    @Override
    public Optional<Object> cohort(QueueEntry entry) {
        if (increaseOnly || siteFactor != null) {
            return Optional.empty();
        }
        enterAsPlaced(entry);
        return Optional.of(table.steadyTerms(entry));
    }

    private void enterAsPlaced(QueueEntry entry) {
        if (!table.has(entry)) {
            table.put(entry);
        }
        if (sizesByWholeNodes) {
            table.countAsPlaced(entry);
        }
    }

    @Override
    public long refresh() {
        if (!accounted) {
            return siteFactor == null ? Times.NEVER : context.now() + config.calcPeriod;
        }
        long now = context.now();
        ZoneId zone = context.site().zone();
        if (lastTick == Times.UNKNOWN) {
            lastTick = now;
            nextReset = config.resetPeriod.first(now, zone);
        }
        if (now >= nextReset) {
            if (now > chargesFrom) {
                usage.reset();
            }
            context.resetUsage();
            nextReset = config.resetPeriod.after(now, zone);
        }
        double decay = now - lastTick == config.calcPeriod ? periodDecay : config.decay(now - lastTick);
        long from = Math.min(now, Math.max(lastTick, chargesFrom));
        double ownDecay = from == lastTick ? decay : config.decay(now - from);
        usage.decay(ownDecay);
        fairShare.charged(meter.chargePeriod(from, now, ownDecay), charge -> meter.billed(charge, from, now));
        context.endUsagePeriod(decay);
        lastTick = now;
        followPartitionUpdates();
        return now + config.calcPeriod;
    }

    @Override
    public boolean refreshesEveryPass() {
        return siteFactor != null && siteFactor.refreshesEveryPass();
    }

    @Override
    public boolean ages() {
        return true;
    }

    @Override
    public void started(Job job) {
        if (accounted) {
            meter.start(job);
        }
    }

    @Override
    public void ended(Job job) {
        table.remove(job.entry());
        mayWait(job);
        meter.stop(job, Math.max(lastTick, chargesFrom), context.now(), chargesAtEnd);
    }

    @Override
    public List<PriorityTerm> terms(QueueEntry entry) {
        if (!table.has(entry)) {
            table.put(entry);
            sum(entry, lastTick);
        }
        return table.terms(entry);
    }

    @Override
    public List<Share> shares() {
        return IntStream.range(0, accounted ? associations : 0)
                .mapToObj(fairShare::share)
                .toList();
    }

    private void mayWait(Job job) {
        if (accounted && config.fairShareWeight > 0) {
            fairShare.mayWait(job);
        }
    }

    private long sum(QueueEntry entry, long time) {
        Job job = entry.job();
        int slot = entry.slot();
        if (siteFactor != null) {
            table.putSiteFactor(entry, siteFactor.points(entry));
        }
        int association = config.fairShareWeight > 0 ? table.association(slot) : -1;
        return table.sum(slot, age(job, time), association >= 0 ? fairShare.factor(association) : 0);
    }

    private double age(Job job, long time) {
        long since = accrueAlways ? job.submitTime() : job.accrueTime();
        if (since == Times.UNKNOWN || time <= since) {
            return 0;
        }
        return Ratio.of((double) Math.min(time - since, config.maxAge), (double) config.maxAge);
    }

    private void followPartitionUpdates() {
        if (!table.describes(context.site())) {
            table = new TermTable(config, new StaticFactors(config, context.site()));
        }
    }

    private void warnOfAbsentTres(StaticFactors factors) {
        for (int i = 0; i < config.tresWeights.size(); i++) {
            TresWeight tres = config.tresWeights.get(i);
            if (tres.weight() > 0 && !factors.hasTres(i)) {
                Setting line =
                        context.site().settings().get("PriorityWeightTRES").orElseThrow();
                context.warnings()
                        .warn(
                                line.location(),
                                line.key() + " weighs " + tres.name() + ", of which no partition has any");
            }
        }
    }
}
