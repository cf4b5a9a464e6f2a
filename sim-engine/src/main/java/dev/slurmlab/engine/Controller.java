package dev.slurmlab.engine;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.RunListener;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.api.workload.JobRequest;
import dev.slurmlab.api.workload.Workload;
import java.util.List;
import java.util.Optional;

/** Unfinished: the controller is being written. */
@SuppressWarnings({"UnusedVariable", "DoNotCallSuggester"})
final class Controller {
    Controller(
            Site site, Workload workload, Catalog catalog, long seed, List<RunListener> listeners, Warnings warnings) {}

    void setExhaustive(boolean value) {}

    void close() {}

    boolean runUntil(long time) {
        throw new UnsupportedOperationException();
    }

    ClusterState state() {
        throw new UnsupportedOperationException();
    }

    long origin() {
        throw new UnsupportedOperationException();
    }

    List<String> pluginNames() {
        throw new UnsupportedOperationException();
    }

    Optional<String> whyNever(JobRequest request) {
        throw new UnsupportedOperationException();
    }
}
