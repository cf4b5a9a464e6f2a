package dev.slurmlab.inspect.moment;

import dev.slurmlab.api.InputException;
import dev.slurmlab.api.Release;
import dev.slurmlab.api.Settings;
import dev.slurmlab.api.SlurmDefaults;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.result.Reservation;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Site;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the client commands can ask about one moment. */
public abstract class Moment {
    private final long now;
    private final Release release;
    private final String clusterName;
    private final Optional<Site> site;

    Moment(long now, Release release, String clusterName, Optional<Site> site) {
        this.now = now;
        this.release = release;
        this.clusterName = clusterName;
        this.site = site;
    }

    public long now() {
        return now;
    }

    public Release release() {
        return release;
    }

    public String clusterName() {
        return clusterName;
    }

    /** Absent for a history that was imported without its configuration. */
    public Optional<Site> site() {
        return site;
    }

    /** The jobs that the controller knows: those in the system, and those that ended within MinJobAge. */
    public abstract List<JobView> jobs();

    /** The site's nodes, in their order. */
    public abstract List<NodeView> nodes();

    /** The reservations that are active or to come. */
    public abstract List<Reservation> reservations();

    public abstract Map<String, Long> licensesInUse();

    /** The eligible pending jobs, once for each of their partitions. */
    public abstract List<PriorityRow> priorities();

    /** Every association, in any order. */
    public abstract List<ShareView> shares();

    public abstract Statistics statistics();

    /** Resources with the billing that the partition at that position charges for them. */
    public abstract Tres billed(int partition, Tres resources);

    /** Those of some resources that the site's accounting tracks. */
    public abstract Tres tracked(Tres resources);

    /** What a command cannot tell of this moment, for a warning. */
    public Optional<String> caveat(Topic topic) {
        return Optional.empty();
    }

    /** What the commands ask about. */
    public enum Topic {
        JOBS,
        NODES,
        PRIORITIES,
        SHARES,
        STATISTICS
    }

    public Settings settings() {
        return site().map(Site::settings).orElse(Settings.NONE);
    }

    public Cluster cluster() {
        return site().map(Site::cluster)
                .orElseThrow(() -> new InputException(
                        "this history was imported without its configuration, so its nodes and partitions are unknown",
                        "import it again with --config CONFIG"));
    }

    public boolean hasNewerLayouts() {
        return release().has(Release.Behaviour.NEWER_CLIENT_LAYOUTS);
    }

    /** The seconds for which the controller remembers a job that has ended; 0 in slurm.conf means for ever. */
    static long minJobAge(Settings settings) {
        int seconds = settings.count("MinJobAge", SlurmDefaults.MIN_JOB_AGE);
        return seconds == 0 ? Integer.MAX_VALUE : seconds;
    }
}
