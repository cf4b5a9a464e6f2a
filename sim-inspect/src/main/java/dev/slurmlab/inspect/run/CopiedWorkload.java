package dev.slurmlab.inspect.run;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.api.workload.WorkloadEvent;
import dev.slurmlab.formats.workload.Workloads;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workload that writes itself out, normalised, as it is first read. That spares a stored run a second parse. */
final class CopiedWorkload extends ForwardingWorkload implements AutoCloseable {
    /** Reading and simulating in turns of this many events lets each keep its code in the processor's cache. */
    private static final int TURN = 1024;

    private record Pass(OutputStream out, Stream<WorkloadEvent> read, Iterator<WorkloadEvent> copied) {}

    private final Supplier<OutputStream> target;
    private final StringBuilder text = new StringBuilder();
    private @Nullable Pass pass;

    CopiedWorkload(Workload source, Supplier<OutputStream> target) {
        super(source);
        this.target = target;
    }

    @Override
    public Stream<WorkloadEvent> events() {
        return pass == null ? Streams.stream(begin().copied) : source.events();
    }

    /** Completes the copy with whatever was not read, as when a run stops at TimeStop. */
    void finish() {
        Pass last = pass == null ? begin() : pass;
        last.copied.forEachRemaining(event -> {});
        try {
            last.out.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (pass != null) {
            pass.read.close();
        }
    }

    private Pass begin() {
        OutputStream out = target.get();
        write(text.append(Workloads.eventsHeader(source)), out);
        Stream<WorkloadEvent> read = source.events();
        Iterator<List<WorkloadEvent>> turns = Iterators.partition(read.iterator(), TURN);
        pass = new Pass(out, read, Iterators.concat(Iterators.transform(turns, turn -> copy(turn, out))));
        return pass;
    }

    private Iterator<WorkloadEvent> copy(List<WorkloadEvent> turn, OutputStream out) {
        turn.forEach(event -> Workloads.appendEvent(event, text));
        write(text, out);
        return turn.iterator();
    }

    private static void write(StringBuilder text, OutputStream out) {
        try {
            out.write(text.toString().getBytes(StandardCharsets.UTF_8));
            text.setLength(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
