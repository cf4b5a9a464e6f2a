package dev.slurmlab.engine;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.TimeSpan;
import dev.slurmlab.api.Times;
import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.Submission;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Runs several controllers on one clock, so that listeners hear of one run. */
final class Lockstep {
    private final List<EventLoop> loops;
    private boolean over;

    Lockstep(List<EventLoop> loops) {
        this.loops = loops;
    }

    /** Returns whether the run goes on. */
    boolean runUntil(long pause) {
        loops.forEach(EventLoop::begin);
        while (!over) {
            long time = loops.stream().mapToLong(EventLoop::upcoming).min().orElseThrow();
            long reached = time < Times.NEVER
                    ? time
                    : loops.stream().mapToLong(EventLoop::end).max().orElseThrow();
            loops.forEach(loop -> loop.keepUpTo(Math.min(pause, reached)));
            if (pause < reached) {
                loops.forEach(loop -> loop.pauseAt(pause));
                return true;
            }
            if (time >= Times.NEVER) {
                over = true;
                loops.forEach(loop -> loop.finish(reached));
            }
        }
        return false;
    }

    /** What one controller tells: its own jobs and nodes, and the things that all know only once. */
    static RunListener voice(RunListener all, Site whole, Split split, int controller, Warnings warnings) {
        boolean first = controller == 0;
        boolean last = controller == split.size() - 1;
        Predicate<String> owns = node -> split.ofNode(whole.cluster().indexOf(node)) == controller;
        return new RunListener() {
            @Override
            public void began(Site site, long time) {
                if (first) {
                    all.began(whole, time);
                }
            }

            @Override
            public void window(TimeSpan counted) {
                if (first) {
                    all.window(counted);
                }
            }

            @Override
            public void submitted(Job job) {
                all.submitted(job);
            }

            @Override
            public void rejected(Rejection rejection) {
                all.rejected(rejection);
            }

            @Override
            public void started(Job job) {
                all.started(job);
            }

            @Override
            public void recorded(JobRecord record, Submission submission) {
                if (first) {
                    all.recorded(record, submission);
                    return;
                }
                Map<String, String> columns = new TreeMap<>(record.columns());
                columns.put("Cluster", split.plans.get(controller).name().toLowerCase(Locale.ROOT));
                all.recorded(record.toBuilder().columns(columns).build(), submission);
            }

            @Override
            public void outage(NodeOutage outage) {
                if (owns.test(outage.node())) {
                    all.outage(outage);
                }
            }

            @Override
            public void poweredDown(String node, TimeSpan span) {
                if (owns.test(node)) {
                    all.poweredDown(node, span);
                }
            }

            @Override
            public void reservation(Reservation reservation) {
                if (first) {
                    all.reservation(reservation);
                }
            }

            @Override
            public void cycleBegins(long time) {
                all.cycleBegins(time);
            }

            @Override
            public void cycle(CycleStats cycle) {
                all.cycle(cycle);
            }

            @Override
            public void ended(long time) {
                if (last) {
                    all.ended(time);
                }
            }

            @Override
            public void measured(Map<String, Double> metrics) {
                warnings.warn(
                        Location.NONE, "with several controllers, listener plugins give no metrics of the whole run");
            }
        };
    }
}
