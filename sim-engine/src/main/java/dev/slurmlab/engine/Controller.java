package dev.slurmlab.engine;

import dev.slurmlab.api.Release;
import dev.slurmlab.api.Setting;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PreemptPolicy;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.plugin.SubmitFilter;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of slurmctld, wired together. They reach each other through this. */
final class Controller {
    final Site site;
    final Release release;
    final Warnings warnings;
    final RunListener listener;
    final Clock clock;
    final Bounds bounds;
    final Counters counters = new Counters();
    final Partitions partitions;
    final AssociationTree tree;
    final JobTable jobs;
    final NodeTable nodes;
    final NodeStates states;
    final PowerSaving power;
    final LimitBook book;
    final LimitKeeper limits;
    final Reservations reservations;
    final Licenses licenses;
    final PendingQueue queue;
    final Placer placer;
    final Shapes shapes;
    final Preemption preemption;
    final Gang gang;
    final Priorities priorities;
    final Eligibility eligibility;
    final Admission admission;
    final Drift drift;
    final Lifecycle lifecycle;
    final Records records;
    final WarmStart warmStart;
    final Starter starter;
    final MainPass mainPass;
    final Commands commands;
    final CompleteWait completeWait;
    final List<SubmitFilter> filters;
    final Scheduler scheduler;

    final long killWait;

    /** bf_min_prio_reserve, which the main pass heeds too. */
    final long minPriority;

    private boolean exhaustive;

    Controller(
            Site site,
            Composition plugins,
            Clock clock,
            Bounds bounds,
            RunListener listener,
            Warnings warnings,
            boolean exhaustive) {
        this.site = site;
        this.clock = clock;
        this.bounds = bounds;
        this.listener = listener;
        this.warnings = warnings;
        this.exhaustive = exhaustive;
        release = site.release();
        killWait = site.settings().count("KillWait", 30);
        minPriority = site.settings()
                .options("SchedulerParameters")
                .number("bf_min_prio_reserve", 0, 0, PriorityPolicy.MAX_PRIORITY);
        completeWait = new CompleteWait(site, clock);
        partitions = new Partitions(site);
        tree = new AssociationTree(site);
        jobs = new JobTable(site.settings(), clock);
        nodes = new NodeTable(site.cluster());
        states = new NodeStates(site.cluster(), clock, listener);
        power = new PowerSaving(site, partitions.all(), clock, states, nodes.tally, warnings);
        book = new LimitBook(site, tree, warnings);
        limits = new LimitKeeper(site, book, clock);
        reservations = new Reservations(this, site, clock);
        licenses = new Licenses(site, reservations);
        queue = new PendingQueue(partitions.all().size());

        NodeSelector selector = plugins.select().create(new SelectView(this, site));
        nodes.attach(selector);
        Plugin.Preempt preempt = plugins.preempt();
        PreemptPolicy policy = preempt == null ? null : preempt.create(new BaseContext(this));
        placer = new Placer(site.cluster(), selector, policy != null);
        shapes = new Shapes(site, selector, placer);
        preemption = new Preemption(this, site, policy, selector.allocatesWholeNodes());
        gang = new Gang(this, site, clock);
        priorities = new Priorities(
                plugins.priority().create(new PriorityView(this)),
                plugins.priority().name(),
                queue,
                clock,
                priorityValuesMatter(policy),
                site.settings().options("PriorityFlags").has("CALCULATE_RUNNING") ? nodes.running() : List.of());
        eligibility = new Eligibility(this, site, clock, queue, jobs);
        drift = new Drift(this, site, clock);
        admission = new Admission(this, site, clock, jobs);
        lifecycle = new Lifecycle(this, site, clock, nodes);
        records = new Records(this);
        warmStart = new WarmStart(this, clock);
        starter = new Starter(this, site, plugins.select().name());
        mainPass = new MainPass(this, site);
        commands = new Commands(this);
        filters = plugins.filters().stream()
                .map(filter -> filter.create(new BaseContext(this)))
                .toList();
        scheduler = plugins.schedule()
                .create(new SchedulerView(this, plugins.schedule().name()));
    }

    private boolean priorityValuesMatter(@Nullable PreemptPolicy policy) {
        return minPriority > 0
                || book.inUse.contains(Limit.MIN_PRIO_THRESHOLD)
                || (policy != null && !policy.goesByPartitionAndQos())
                || site.accounts().qos().stream().anyMatch(qos -> qos.has(Qos.Flag.ENFORCE_USAGE_THRESHOLD));
    }

    boolean exhaustive() {
        return exhaustive;
    }

    void setExhaustive(boolean value) {
        exhaustive = value;
    }

    /** False before a warm start, and while CompleteWait holds the schedulers back. */
    boolean mayScheduleNow() {
        return clock.now() >= warmStart.time() && !completeWait.isWaiting();
    }

    /** As {@link #mayScheduleNow}, for the main pass, which reduce_completing_frag lets go on in other partitions. */
    boolean mayPassNow() {
        return clock.now() >= warmStart.time() && !completeWait.stopsMainPass();
    }

    void warnUnless(boolean understood, Setting setting, String problem) {
        if (!understood) {
            warnings.warn(setting.location(), setting + " " + problem);
        }
    }
}
