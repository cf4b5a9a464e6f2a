package dev.slurmlab.inspect.run;

import com.google.common.collect.Streams;
import dev.slurmlab.api.workload.Window;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.workload.Workloads;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workload that writes itself out, normalised, as it is first read. That spares a stored run a second parse. */
final class CopiedWorkload implements Workload, AutoCloseable {
    /** Reading and simulating in turns of this many events lets each keep its code in the processor's cache. */
    private static final int TURN = 1024;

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

    /** Completes the copy with whatever was not read, as when a run stops at TimeStop. */
    void finish() {
        pass = pass == null ? new Pass() : pass;
        pass.forEachRemaining(copied -> {});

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
        private final Deque<WorkloadEvent> ahead = new ArrayDeque<>();

        @Override
        public boolean hasNext() {
            if (ahead.isEmpty()) {
                readAhead();
            }
            return !ahead.isEmpty();
        }

        @Override
        public WorkloadEvent next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return ahead.remove();
        }

        private void readAhead() {
            while (ahead.size() < TURN && events.hasNext()) {
                ahead.add(events.next());
            }
            for (WorkloadEvent event : ahead) {
                Workloads.appendEvent(event, text);
            }
            write();
        }

        private void write() {
            try {
                out.write(text.toString().getBytes(StandardCharsets.UTF_8));
                text.setLength(0);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
