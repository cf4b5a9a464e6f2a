package dev.slurmlab.inspect.run;

import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Lets a subclass overhear the reading of a workload's events. Other questions go to the source, and so stay unheard. */
public abstract class ForwardingWorkload implements Workload {
    protected final Workload source;

    protected ForwardingWorkload(Workload source) {
        this.source = source;
    }

    @Override
    public OptionalLong origin() {
        return source.origin();
    }

    @Override
    public Optional<Window> window() {
        return source.window();
    }

    @Override
    public long submissions() {
        return source.submissions();
    }

    @Override
    public List<Submitter> submitters() {
        return source.submitters();
    }
}
