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
public interface Moment {
    long now();

    /** When the controller started, or the history begins. */
    long began();

    Release release();

    String clusterName();

    /** Absent for a history that was imported without its configuration. */
    Optional<Site> site();

    /** The jobs that the controller knows: those in the system, and those that ended within MinJobAge. */
    List<JobView> jobs();

    /** The site's nodes, in their order. */
    List<NodeView> nodes();

    /** The reservations that are active or to come. */
    List<Reservation> reservations();

    Map<String, Long> licensesInUse();

    /** The eligible pending jobs, once for each of their partitions. */
    List<PriorityRow> priorities();

    /** Every association, in any order. */
    List<ShareView> shares();

    Statistics statistics();

    /** Resources with the billing that the partition at that position charges for them. */
    Tres billed(int partition, Tres resources);

    /** Those of some resources that the site's accounting tracks. */
    Tres tracked(Tres resources);

    /** What a command cannot tell of this moment, for a warning. */
    default Optional<String> caveat(Topic topic) {
        return Optional.empty();
    }

    /** What the commands ask about. */
    enum Topic {
        JOBS,
        NODES,
        PRIORITIES,
        SHARES,
        STATISTICS
    }

    default Settings settings() {
        return site().map(Site::settings).orElse(Settings.NONE);
    }

    default Cluster cluster() {
        return site().map(Site::cluster)
                .orElseThrow(() -> new InputException(
                        "this history was imported without its configuration, so its nodes and partitions are unknown",
                        "import it again with --config CONFIG"));
    }

    default boolean hasNewerLayouts() {
        return release().has(Release.Behaviour.NEWER_CLIENT_LAYOUTS);
    }

    /** The seconds for which the controller remembers a job that has ended; 0 in slurm.conf means for ever. */
    static long minJobAge(Settings settings) {
        int seconds = settings.count("MinJobAge", SlurmDefaults.MIN_JOB_AGE);
        return seconds == 0 ? Integer.MAX_VALUE : seconds;
    }
}
