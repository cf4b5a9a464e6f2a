package dev.slurmlab.inspect.internal.run;

import com.google.common.collect.Streams;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.internal.workload.Workloads;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workload that writes itself out, normalised, as it is first read. That spares a stored run a second parse. */
final class CopiedWorkload implements Workload, AutoCloseable {
    private static final int CHUNK = 1 << 15;

    private final Workload source;
    private final Supplier<OutputStream> target;
    private @Nullable Pass pass;

    CopiedWorkload(Workload source, Supplier<OutputStream> target) {
        this.source = source;
        this.target = target;
    }

    @Override
    public Stream<WorkloadEvent> events() {
        if (pass != null) {
            return source.events();
        }
        pass = new Pass();
        return Streams.stream(pass);
    }

    @Override
    public OptionalLong origin() {
        return source.origin();
    }

    @Override
    public long submissions() {
        return source.submissions();
    }

    @Override
    public List<Submitter> submitters() {
        return source.submitters();
    }

    /** Completes the copy with whatever was not read, as when a run stops at TimeStop. */
    void finish() {
        pass = pass == null ? new Pass() : pass;
        pass.forEachRemaining(copied -> {});
        pass.write();
        try {
            pass.out.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (pass != null) {
            pass.stream.close();
        }
    }

    private final class Pass implements Iterator<WorkloadEvent> {
        private final OutputStream out = target.get();
        private final StringBuilder text = new StringBuilder(Workloads.eventsHeader(source));
        private final Stream<WorkloadEvent> stream = source.events();
        private final Iterator<WorkloadEvent> events = stream.iterator();

        @Override
        public boolean hasNext() {
            return events.hasNext();
        }

        @Override
        public WorkloadEvent next() {
            WorkloadEvent event = events.next();
            Workloads.appendEvent(event, text);
            if (text.length() > CHUNK) {
                write();
            }
            return event;
        }

        void write() {
            try {
                out.write(text.toString().getBytes(StandardCharsets.UTF_8));
                text.setLength(0);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
