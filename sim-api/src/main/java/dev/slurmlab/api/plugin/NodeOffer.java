package dev.slurmlab.api.plugin;

import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Node;
import java.util.List;

/** A node as a {@link NodeFilter} or a {@link NodeScore} is shown it. Do not keep one beyond the call. */
public interface NodeOffer {
    /** Its position in {@link Cluster#nodes}. */
    int index();

    Node node();

    /** When the job would start on it: now or, for a plan, once the node is empty. */
    long start();

    /** The jobs that would hold any of it then, by {@link Job#expectedEnd}. */
    List<Job> jobs();

    /** The latest expected end of those jobs; {@link #start} if there are none. */
    default long lastEnd() {
        List<Job> jobs = jobs();
        return jobs.isEmpty()
                ? start()
                : Math.max(start(), jobs.get(jobs.size() - 1).expectedEnd());
    }

    /** The CPUs that those jobs leave. */
    int freeCpus();
}
