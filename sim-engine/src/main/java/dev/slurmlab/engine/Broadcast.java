package dev.slurmlab.engine;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.CycleStats;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.api.result.NodeOutage;
import dev.slurmlab.api.result.Rejection;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import java.util.List;

/** Passes every event on to several listeners. */
record Broadcast(List<RunListener> listeners) implements RunListener {
    @Override
    public void began(Site site, long time) {
        listeners.forEach(listener -> listener.began(site, time));
    }

    @Override
    public void submitted(Job job) {
        listeners.forEach(listener -> listener.submitted(job));
    }

    @Override
    public void rejected(Rejection rejection) {
        listeners.forEach(listener -> listener.rejected(rejection));
    }

    @Override
    public void started(Job job) {
        listeners.forEach(listener -> listener.started(job));
    }

    @Override
    public void recorded(JobRecord record) {
        listeners.forEach(listener -> listener.recorded(record));
    }

    @Override
    public void outage(NodeOutage outage) {
        listeners.forEach(listener -> listener.outage(outage));
    }

    @Override
    public void reservation(Reservation reservation) {
        listeners.forEach(listener -> listener.reservation(reservation));
    }

    @Override
    public void cycleBegins(long time) {
        listeners.forEach(listener -> listener.cycleBegins(time));
    }

    @Override
    public void cycle(CycleStats cycle) {
        listeners.forEach(listener -> listener.cycle(cycle));
    }

    @Override
    public void ended(long time) {
        listeners.forEach(listener -> listener.ended(time));
    }
}
