package dev.slurmlab.engine;

import dev.slurmlab.api.Settings;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.NodeSelector;
import dev.slurmlab.api.plugin.Plugin;
import dev.slurmlab.api.plugin.PreemptPolicy;
import dev.slurmlab.api.plugin.PriorityPolicy;
import dev.slurmlab.api.plugin.Scheduler;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Limit;
import dev.slurmlab.api.site.Qos;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.engine.internal.accounts.Accrual;
import dev.slurmlab.engine.internal.accounts.AssociationTree;
import dev.slurmlab.engine.internal.accounts.LimitBook;
import dev.slurmlab.engine.internal.accounts.LimitKeeper;
import dev.slurmlab.engine.internal.admission.Admission;
import dev.slurmlab.engine.internal.admission.NodeRequests;
import dev.slurmlab.engine.internal.admission.SubmitFilters;
import dev.slurmlab.engine.internal.admission.SubmitRetries;
import dev.slurmlab.engine.internal.admission.Vetting;
import dev.slurmlab.engine.internal.admission.WillRun;
import dev.slurmlab.engine.internal.commands.Commands;
import dev.slurmlab.engine.internal.commands.JobCommands;
import dev.slurmlab.engine.internal.commands.JobUpdates;
import dev.slurmlab.engine.internal.commands.ReservationCommands;
import dev.slurmlab.engine.internal.commands.Unmodelled;
import dev.slurmlab.engine.internal.jobs.Counters;
import dev.slurmlab.engine.internal.jobs.JobTable;
import dev.slurmlab.engine.internal.jobs.LiveJob;
import dev.slurmlab.engine.internal.jobs.Recorder;
import dev.slurmlab.engine.internal.loading.Broadcast;
import dev.slurmlab.engine.internal.loading.Composition;
import dev.slurmlab.engine.internal.loading.Gauges;
import dev.slurmlab.engine.internal.loading.Hooks;
import dev.slurmlab.engine.internal.nodes.NodeStates;
import dev.slurmlab.engine.internal.nodes.NodeTable;
import dev.slurmlab.engine.internal.nodes.NodeWeights;
import dev.slurmlab.engine.internal.nodes.OldWeights;
import dev.slurmlab.engine.internal.nodes.Partitions;
import dev.slurmlab.engine.internal.nodes.Placer;
import dev.slurmlab.engine.internal.nodes.PowerSaving;
import dev.slurmlab.engine.internal.queue.Eligibility;
import dev.slurmlab.engine.internal.queue.PendingJobs;
import dev.slurmlab.engine.internal.queue.PendingQueue;
import dev.slurmlab.engine.internal.queue.Priorities;
import dev.slurmlab.engine.internal.queue.Singletons;
import dev.slurmlab.engine.internal.reservations.Licenses;
import dev.slurmlab.engine.internal.reservations.Reservations;
import dev.slurmlab.engine.internal.running.Cancellations;
import dev.slurmlab.engine.internal.running.Charges;
import dev.slurmlab.engine.internal.running.CompleteWait;
import dev.slurmlab.engine.internal.running.Gang;
import dev.slurmlab.engine.internal.running.Launcher;
import dev.slurmlab.engine.internal.running.Lifecycle;
import dev.slurmlab.engine.internal.running.NodeFailures;
import dev.slurmlab.engine.internal.running.Predictions;
import dev.slurmlab.engine.internal.running.ReservationJobs;
import dev.slurmlab.engine.internal.running.RunLengths;
import dev.slurmlab.engine.internal.scheduling.InteractiveStarts;
import dev.slurmlab.engine.internal.scheduling.MainPass;
import dev.slurmlab.engine.internal.scheduling.MainWalk;
import dev.slurmlab.engine.internal.scheduling.PassReasons;
import dev.slurmlab.engine.internal.scheduling.PassRules;
import dev.slurmlab.engine.internal.scheduling.Reminders;
import dev.slurmlab.engine.internal.scheduling.SchedulingPause;
import dev.slurmlab.engine.internal.scheduling.ShapeWaits;
import dev.slurmlab.engine.internal.scheduling.UpdateStamps;
import dev.slurmlab.engine.internal.scheduling.WarmStart;
import dev.slurmlab.engine.internal.starting.AllocationCheck;
import dev.slurmlab.engine.internal.starting.EarlyChecks;
import dev.slurmlab.engine.internal.starting.HeterogeneousStarter;
import dev.slurmlab.engine.internal.starting.NodeFinder;
import dev.slurmlab.engine.internal.starting.NodeHooks;
import dev.slurmlab.engine.internal.starting.Preemption;
import dev.slurmlab.engine.internal.starting.RecordedStarter;
import dev.slurmlab.engine.internal.starting.ReservedCores;
import dev.slurmlab.engine.internal.starting.Starter;
import dev.slurmlab.engine.internal.time.Bounds;
import dev.slurmlab.engine.internal.time.Changes;
import dev.slurmlab.engine.internal.time.Clock;
import dev.slurmlab.engine.internal.time.Effort;
import dev.slurmlab.engine.internal.time.Horizon;
import dev.slurmlab.engine.internal.time.Latencies;
import dev.slurmlab.engine.internal.time.Signal;
import dev.slurmlab.engine.internal.time.Timers;
import dev.slurmlab.engine.internal.views.BaseContext;
import dev.slurmlab.engine.internal.views.LimitView;
import dev.slurmlab.engine.internal.views.NodeStatusView;
import dev.slurmlab.engine.internal.views.PriorityView;
import dev.slurmlab.engine.internal.views.SchedulerView;
import dev.slurmlab.engine.internal.views.SelectView;
import dev.slurmlab.engine.internal.views.ShortcutView;
import dev.slurmlab.engine.internal.views.StateView;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/**
 * Makes the parts of slurmctld, lowest package first, and gives each what it needs. No part can reach this class. A part
 * that listens to a lower one connects itself, so those that hear the same news must stay in this order.
 */
final class Controller {
    final long origin;
    final Admission admission;
    final SubmitFilters filters;
    final EventLoop loop;
    final WillRun willRun;
    final Supplier<ClusterState> state;

    Controller(
            Site site,
            Composition plugins,
            Clock clock,
            Latencies latencies,
            Bounds bounds,
            Broadcast listener,
            Warnings warnings,
            Iterator<WorkloadEvent> events) {
        Cluster cluster = site.cluster();
        Settings settings = site.settings();

        long killWait = settings.count("KillWait", 30);
        long minPriority = settings.options("SchedulerParameters")
                .number("bf_min_prio_reserve", 0, 0, PriorityPolicy.MAX_PRIORITY);
        origin = clock.origin;

        Hooks hooks = plugins.hooks();
        PassRules rules = PassRules.of(site, plugins.schedule().decidesEveryStart());

        Timers timers = new Timers(clock);
        Changes changes = new Changes(clock);
        Horizon horizon = new Horizon();
        Effort effort = new Effort();

        Counters counters = new Counters();
        JobTable jobTable = new JobTable(settings, clock);
        Partitions partitions = new Partitions(site);
        NodeTable nodeTable = new NodeTable(cluster);
        NodeStates nodeStates = new NodeStates(cluster, clock, changes, listener);
        PowerSaving power =
                new PowerSaving(site, partitions.all(), clock, nodeStates, nodeTable.load, warnings, timers, listener);

        AssociationTree associations = new AssociationTree(site);
        LimitBook book = new LimitBook(site, associations, warnings);
        LimitKeeper limits = new LimitKeeper(site, book, clock, changes);
        Accrual accrual = new Accrual(site, clock, jobTable);
        Reservations reservations = new Reservations(site, clock, listener, timers, changes, horizon, effort);
        Licenses licenses = new Licenses(site, reservations);

        BaseContext base = new BaseContext(partitions, nodeTable, clock, effort, warnings);
        NodeWeights weights = new NodeWeights(cluster);
        NodeSelector selector = plugins.select().create(new SelectView(base, site, killWait, weights));
        nodeTable.attach(selector);
        OldWeights oldWeights = new OldWeights(site, weights, selector.weighsNodes());
        Plugin.Preempt preempt = plugins.preempt();
        PreemptPolicy preemptPolicy = preempt == null ? null : preempt.create(base);
        PriorityPolicy priorityPolicy = plugins.priority()
                .create(new PriorityView(
                        base,
                        bounds,
                        limits,
                        hooks.factor().map(plugin -> plugin.create(base)),
                        selector.allocatesWholeNodes()));
        effort.timeMatters = hooks.dependOnTime() || priorityPolicy.refreshesEveryPass();
        filters = new SubmitFilters(
                plugins.filters().stream().map(filter -> filter.create(base)).toList(),
                site,
                clock,
                jobTable,
                associations,
                reservations);
        Placer placer = new Placer(cluster, selector, weights, preemptPolicy != null);
        Recorder recorder = new Recorder(
                site, listener, clock, counters, filters.all(), new Gauges(hooks.listeners(), base, listener));

        PendingJobs pending = new PendingJobs(jobTable);
        PendingQueue queue = new PendingQueue(partitions.all().size(), preemptPolicy, pending);
        if (hooks.tellEntriesApart()) {
            queue.kinds.tellAllApart();
        }
        Singletons singletons = new Singletons(jobTable);
        boolean valuesMatter = minPriority > 0
                || book.inUse.contains(Limit.MIN_PRIO_THRESHOLD)
                || (preemptPolicy != null && !preemptPolicy.goesByPartitionAndQos())
                || site.accounts().qos().stream().anyMatch(qos -> qos.has(Qos.Flag.ENFORCE_USAGE_THRESHOLD));
        List<LiveJob> refreshed =
                settings.options("PriorityFlags").has("CALCULATE_RUNNING") ? nodeTable.running() : List.of();
        Priorities priorities = new Priorities(
                priorityPolicy,
                plugins.priority().name(),
                queue,
                clock,
                valuesMatter,
                refreshed,
                changes,
                pending,
                effort);
        Eligibility eligibility = new Eligibility(
                site,
                clock,
                queue,
                accrual,
                singletons,
                rules.interval() != Times.NEVER,
                rules.eventsOnly(),
                timers,
                changes,
                pending);

        NodeRequests nodeRequests = new NodeRequests(site, selector, placer, bounds.isHistory());
        SubmitRetries retries = new SubmitRetries(site, clock, changes, bounds, limits, pending, eligibility);
        Vetting vetting = new Vetting(
                site,
                clock,
                warnings,
                partitions,
                associations,
                placer,
                book,
                limits,
                reservations,
                licenses,
                nodeRequests);
        admission = new Admission(
                site,
                clock,
                jobTable,
                vetting,
                listener,
                changes,
                bounds,
                counters,
                limits,
                accrual,
                reservations,
                pending,
                queue,
                singletons,
                priorities,
                eligibility,
                retries,
                filters);

        RunLengths lengths = new RunLengths(site, clock, bounds, jobTable, latencies);
        CompleteWait completeWait = new CompleteWait(site, clock, timers, changes);
        Lifecycle lifecycle = new Lifecycle(
                site,
                clock,
                nodeTable,
                warnings,
                timers,
                changes,
                partitions,
                jobTable,
                recorder,
                power,
                limits,
                accrual,
                licenses,
                queue,
                singletons,
                priorities,
                eligibility,
                retries,
                admission,
                lengths,
                completeWait);
        Gang gang = new Gang(site, clock, timers, nodeTable, lifecycle, selector.allocatesWholeNodes());
        Charges charges = new Charges(
                site, selector.allocatesWholeNodes(), plugins.priority().name());
        NodeFailures failures = new NodeFailures(
                site, clock, timers, changes, recorder, nodeTable, limits, priorities, charges, lifecycle);
        Launcher launcher = new Launcher(
                listener,
                clock,
                timers,
                changes,
                counters,
                nodeTable,
                power,
                limits,
                accrual,
                licenses,
                charges,
                pending,
                singletons,
                priorities,
                eligibility,
                admission,
                lengths,
                lifecycle,
                failures,
                gang,
                new Signal<>());
        hooks.predict()
                .ifPresent(plugin -> new Predictions(
                        plugin.create(base),
                        plugin.name(),
                        clock,
                        timers,
                        changes,
                        nodeTable,
                        admission,
                        launcher,
                        lifecycle));
        new Cancellations(admission, clock, timers, lifecycle);
        new ReservationJobs(site, reservations, clock, jobTable, nodeTable, pending, eligibility, admission, lifecycle);

        Preemption preemption = new Preemption(
                site,
                preemptPolicy,
                selector.allocatesWholeNodes(),
                jobTable,
                killWait,
                clock,
                changes,
                horizon,
                nodeTable,
                placer,
                lifecycle,
                eligibility);
        EarlyChecks earlyChecks = new EarlyChecks(site, limits, licenses, priorities);
        NodeFinder finder = new NodeFinder(
                site,
                clock,
                horizon,
                nodeTable,
                nodeStates,
                power,
                placer,
                reservations,
                new NodeHooks(hooks, base, clock, nodeTable));
        if (rules.eventsOnly()) {
            new Reminders(clock, timers, changes, eligibility, finder);
        }
        ReservedCores reservedCores = new ReservedCores(clock, jobTable, nodeTable, reservations);
        AllocationCheck check =
                new AllocationCheck(cluster, nodeTable.load, plugins.select().name(), gang.isOn());

        Starter starter = new Starter(
                clock,
                horizon,
                effort,
                limits,
                lifecycle,
                launcher,
                preemption,
                earlyChecks,
                finder,
                reservedCores,
                check,
                charges,
                oldWeights);
        HeterogeneousStarter together = new HeterogeneousStarter(
                clock, limits, licenses, lifecycle, launcher, earlyChecks, finder, reservedCores, check, charges);
        RecordedStarter recordedStarter = new RecordedStarter(nodeTable, placer, gang, launcher, check, charges);

        SchedulingPause pause = new SchedulingPause(clock, bounds, completeWait);
        PassReasons reasons = new PassReasons(
                site, rules, jobTable, eligibility, clock, nodeTable, nodeStates, placer, reservations, pending);
        InteractiveStarts interactive =
                new InteractiveStarts(site, nodeStates, limits, eligibility, earlyChecks, starter);
        MainWalk walk = new MainWalk(
                site,
                jobTable,
                clock,
                horizon,
                effort,
                counters,
                partitions,
                nodeStates,
                completeWait,
                earlyChecks,
                starter,
                reasons,
                new ShapeWaits(site, clock, nodeTable, finder),
                minPriority);
        WarmStart warmStart = new WarmStart(
                clock,
                bounds,
                site,
                warnings,
                timers,
                changes,
                nodeTable,
                eligibility,
                admission,
                lengths,
                lifecycle,
                together,
                recordedStarter);
        MainPass mainPass = new MainPass(
                site,
                rules,
                priorities,
                clock,
                timers,
                latencies,
                admission,
                lifecycle,
                changes,
                horizon,
                effort,
                pending,
                eligibility,
                pause,
                reasons,
                interactive,
                walk,
                oldWeights);

        Unmodelled unmodelled = new Unmodelled(warnings);
        JobUpdates jobUpdates = new JobUpdates(priorities, eligibility, admission, filters, lifecycle, unmodelled);
        JobCommands jobCommands = new JobCommands(
                changes,
                jobTable,
                nodeTable,
                eligibility,
                admission,
                lifecycle,
                gang,
                jobUpdates,
                preempt != null && preempt.name().equals("preempt/qos"));
        ReservationCommands reservationCommands = new ReservationCommands(
                site, clock, changes, partitions, nodeTable, nodeStates, reservations, nodeRequests, unmodelled);
        Commands commands = new Commands(
                site,
                warnings,
                changes,
                clock,
                timers,
                partitions,
                nodeStates,
                admission,
                failures,
                unmodelled,
                jobCommands,
                reservationCommands);

        UpdateStamps stamps =
                new UpdateStamps(clock, latencies, changes, reservations, priorities, mainPass, jobTable.purges);
        ShortcutView shortcuts = new ShortcutView(
                changes,
                horizon,
                effort,
                limits,
                reservations,
                queue,
                eligibility,
                nodeTable,
                oldWeights,
                stamps,
                pause);
        String schedulerName = plugins.schedule().name();
        Scheduler scheduler = plugins.schedule()
                .create(new SchedulerView(
                        base,
                        schedulerName,
                        listener,
                        nodeStates,
                        placer,
                        limits,
                        licenses,
                        pending,
                        queue,
                        eligibility,
                        preemption,
                        earlyChecks,
                        finder,
                        reservedCores,
                        charges,
                        starter,
                        together,
                        shortcuts,
                        stamps,
                        priorities,
                        rules,
                        hooks.order().map(plugin -> plugin.create(base)),
                        minPriority));
        changes.tell(scheduler::heard);
        LimitView limitView = new LimitView(associations, nodeTable, limits, charges);
        NodeStatusView nodeView = new NodeStatusView(site, clock, nodeTable, nodeStates, power, reservations, pending);
        state = () -> new StateView(
                site,
                clock,
                counters,
                partitions,
                jobTable,
                recorder,
                reservations,
                licenses,
                pending,
                queue,
                singletons,
                priorities,
                reasons,
                limitView,
                nodeView,
                scheduler);

        SpanLimit spanLimit = new SpanLimit(clock, timers, changes, jobTable, nodeTable, eligibility);
        RunEnd runEnd = new RunEnd(
                site,
                rules,
                listener,
                timers,
                changes,
                jobTable,
                recorder,
                nodeStates,
                power,
                limits,
                reservations,
                pending,
                eligibility,
                reasons,
                finder);
        willRun = new WillRun(clock, vetting, jobTable, pending, priorities, nodeStates, placer);
        loop = new EventLoop(
                clock,
                schedulerName,
                events,
                site,
                warnings,
                listener,
                timers,
                changes,
                horizon,
                effort,
                bounds,
                priorities,
                admission,
                pause,
                warmStart,
                mainPass,
                commands,
                scheduler,
                spanLimit,
                runEnd);
    }
}
