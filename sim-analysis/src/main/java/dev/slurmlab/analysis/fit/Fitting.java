package dev.slurmlab.analysis.fit;

import dev.slurmlab.analysis.validate.RealJobs;
import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Node;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.output.Figures;
import dev.slurmlab.formats.output.Progress;
import dev.slurmlab.inspect.run.RunInputs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Tries what the searches propose, one inference at a time, and keeps each that helps on jobs which it was not learnt from. */
public final class Fitting {
    static final int LEAST_JOBS = 200;

    /** What a kept inference may cost the jobs that it does not concern. */
    private static final double TOLERATED_HARM = 0.03;

    /** An inference, the error of the jobs that checked it, and the site to which it was added for that. */
    record Judged(Inference inference, double before, double after, Site beside) {}

    final Evidence evidence;
    final Referee referee;
    final List<NodePool> pools;
    final List<Judged> kept = new ArrayList<>();
    final List<Judged> dropped = new ArrayList<>();

    /** Of the checking stretches; {@code after} has only what was learnt from the others. */
    final Closeness before;

    final Closeness after;

    /** Whether the fitted site's replays are as near to the history as to each other. */
    final boolean agrees;

    private volatile Progress.Stage stage = Progress.Stage.WORKING;

    /** {@code real} has the rows from which the workload of {@code inputs} was made. */
    public Fitting(RunInputs inputs, RealJobs real, Progress progress) {
        referee = new Referee(inputs, real);
        evidence = new Evidence(referee.inputs(), real);
        long jobs = evidence.jobs.stream()
                .filter(job -> evidence.folds.span().contains(job.since()))
                .count();
        if (jobs < LEAST_JOBS) {
            throw new InputException(
                    "only " + Figures.count(jobs, "job")
                            + " started in the part of the history that can be learnt from",
                    "give a history of at least " + LEAST_JOBS + " jobs, and weeks rather than hours");
        }
        progress.show(
                () -> new Progress.Stage(stage.done(), stage.text() + ", " + Figures.count(referee.runs(), "replay")));
        pools = NodePool.of(evidence, knownOutages());
        Referee.Replayed plain = referee.replay(evidence.stated);
        int[] checking = referee.jobs(evidence.folds::checks, job -> true, plain);
        before = referee.closeness(plain, checking);
        long refused =
                real.comparable().filter(plain.replicas().get(0)::wasRefused).count();
        if (refused > 0) {
            evidence.contradictions.add("The files refuse " + Figures.count(refused, "job")
                    + " that really ran, which no figure here counts.");
        }
        search();
        after = referee.closeness(
                referee.replay(with(kept, inference -> inference.checks().get(0).change())), checking);
        agrees = referee.agrees(referee.replay(site()), checking);
    }

    /** The site with every inference that was kept. */
    Site site() {
        return with(kept, Inference::change);
    }

    Site with(List<Judged> some, Function<Inference, UnaryOperator<Site>> change) {
        Site site = evidence.stated;
        for (Judged one : some) {
            site = change.apply(one.inference).apply(site);
        }
        return site;
    }

    private void search() {
        stage = new Progress.Stage(0.05, "caps");
        CapSearch caps = new CapSearch(evidence);
        boolean mayCap = evidence.mayAccount();
        pools.forEach(pool -> SchedulerSearch.wholeNodes(evidence, pool).ifPresent(this::consider));
        caps.inferences(true).stream().filter(any -> mayCap).forEach(this::consider);
        stage = new Progress.Stage(0.2, "usable nodes");
        pools.forEach(pool -> new NodeSearch(evidence, pool).inferences().forEach(this::consider));
        stage = new Progress.Stage(0.3, "priorities");
        PrioritySearch priorities = new PrioritySearch(evidence, referee);
        if (leavesError()) {
            priorities.inference(site()).ifPresent(this::consider);
        }
        stage = new Progress.Stage(0.6, "caps on single groups");
        caps.inferences(false).stream().filter(any -> mayCap).forEach(this::consider);
        // One missing rule can hide another, and a cap can stand in for fair-share until that is found.
        stage = new Progress.Stage(0.75, "a second look");
        Site found = site();
        List<Judged> again =
                dropped.stream().filter(one -> !one.beside.equals(found)).toList();
        dropped.removeAll(again);
        again.forEach(one -> consider(one.inference));
        List.copyOf(kept).stream()
                .filter(one -> !one.inference.kind().equals("priority"))
                .sorted(Comparator.comparingDouble(one -> 1 - one.after / one.before))
                .forEach(this::reconsider);
        stage = new Progress.Stage(0.9, "backfill");
        if (leavesError()) {
            SchedulerSearch.backfill(evidence, referee, site()).ifPresent(this::consider);
        }
    }

    private boolean leavesError() {
        Referee.Replayed present = referee.replay(site());
        return !referee.agrees(present, referee.sample(evidence.folds.span()::contains, job -> true, present));
    }

    private void reconsider(Judged one) {
        int place = kept.indexOf(one);
        kept.remove(place);
        if (consider(one.inference)) {
            kept.add(place, kept.remove(kept.size() - 1));
        }
    }

    private boolean consider(Inference inference) {
        Referee.Replayed without = referee.replay(site());
        Judged first = null;
        for (Inference.Check check : inference.checks()) {
            int[] jobs = referee.sample(check.heldOut(), inference.concerns(), without);
            if (referee.agrees(without, jobs)) {
                continue;
            }
            Referee.Replayed with = referee.replay(check.change().apply(without.site()));
            Judged judged = new Judged(
                    inference,
                    inference.error(referee.closeness(without, jobs)),
                    inference.error(referee.closeness(with, jobs)),
                    without.site());
            int[] all = referee.sample(check.heldOut(), job -> true, without);
            if (referee.helps(without, with, jobs, inference::error, inference.leastGain())
                    && !referee.helps(with, without, all, inference::error, TOLERATED_HARM)) {
                return kept.add(judged);
            }
            first = first == null ? judged : first;
        }
        if (first != null) {
            dropped.add(first);
        }
        return false;
    }

    /** The nodes that the files already take away, as outages and reservations. */
    private List<NodeOutage> knownOutages() {
        List<NodeOutage> outages = new ArrayList<>();
        if (!evidence.stated.commands().isEmpty()
                || evidence.stated.cluster().nodes().stream().anyMatch(node -> node.state() != Node.State.UP)) {
            referee.inputs()
                    .simulation()
                    .warnings(Warnings.IGNORE)
                    .listener(new RunListener() {
                        @Override
                        public void outage(NodeOutage outage) {
                            outages.add(outage);
                        }

                        @Override
                        public void reservation(Reservation one) {
                            outages.add(new NodeOutage(one.nodeList(), one.span(), "RESERVED", one.name()));
                        }
                    })
                    .run();
        }
        return outages;
    }
}
