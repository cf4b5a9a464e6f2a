package dev.slurmlab.engine.internal.loading;

import com.google.common.collect.ObjectArrays;
import dev.slurmlab.api.TimeSpan;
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
import java.util.Map;

/** Passes every event on to several listeners. */
public final class Broadcast implements RunListener {
    private RunListener[] listeners;

    public Broadcast(List<RunListener> listeners) {
        this.listeners = listeners.toArray(new RunListener[0]);
    }

    void add(RunListener listener) {
        listeners = ObjectArrays.concat(listeners, listener);
    }

    @Override
    public void began(Site site, long time) {
        for (RunListener listener : listeners) {
            listener.began(site, time);
        }
    }

    @Override
    public void window(TimeSpan counted) {
        for (RunListener listener : listeners) {
            listener.window(counted);
        }
    }

    @Override
    public void submitted(Job job) {
        for (RunListener listener : listeners) {
            listener.submitted(job);
        }
    }

    @Override
    public void rejected(Rejection rejection) {
        for (RunListener listener : listeners) {
            listener.rejected(rejection);
        }
    }

    @Override
    public void started(Job job) {
        for (RunListener listener : listeners) {
            listener.started(job);
        }
    }

    @Override
    public void recorded(JobRecord record, Submission submission) {
        for (RunListener listener : listeners) {
            listener.recorded(record, submission);
        }
    }

    @Override
    public void outage(NodeOutage outage) {
        for (RunListener listener : listeners) {
            listener.outage(outage);
        }
    }

    @Override
    public void reservation(Reservation reservation) {
        for (RunListener listener : listeners) {
            listener.reservation(reservation);
        }
    }

    @Override
    public void cycleBegins(long time) {
        for (RunListener listener : listeners) {
            listener.cycleBegins(time);
        }
    }

    @Override
    public void cycle(CycleStats cycle) {
        for (RunListener listener : listeners) {
            listener.cycle(cycle);
        }
    }

    @Override
    public void ended(long time) {
        for (RunListener listener : listeners) {
            listener.ended(time);
        }
    }

    @Override
    public void measured(Map<String, Double> metrics) {
        for (RunListener listener : listeners) {
            listener.measured(metrics);
        }
    }

    @Override
    public void poweredDown(String node, TimeSpan span) {
        for (RunListener listener : listeners) {
            listener.poweredDown(node, span);
        }
    }
}
