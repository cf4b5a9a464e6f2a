package dev.slurmlab.api.workload;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Events in time order. A workload can be read many times, from several threads at once, and need not fit in memory. */
@FunctionalInterface
public interface Workload {
    /** Who submits, with the account and QOS that they name; either may be empty. */
    record Submitter(String user, String account, String qos) {}

    /** Holds events in memory, sorting them by time. */
    static Workload of(List<? extends WorkloadEvent> events) {
        List<WorkloadEvent> sorted = new ArrayList<>(events);
        sorted.sort(Comparator.comparingLong(WorkloadEvent::time));
        return sorted::stream;
    }

    /** Events that are in time order, with the {@link #origin} and {@link #window} that they have. */
    static Workload of(Supplier<Stream<WorkloadEvent>> events, OptionalLong origin, Optional<Window> window) {
        return new Workload() {
            @Override
            public Stream<WorkloadEvent> events() {
                return events.get();
            }

            @Override
            public OptionalLong origin() {
                return origin;
            }

            @Override
            public Optional<Window> window() {
                return window;
            }
        };
    }

    /** Opens the events from the beginning. The caller closes the stream. */
    Stream<WorkloadEvent> events();

    /** The epoch second from which event times count, if the trace knows it. */
    default OptionalLong origin() {
        return OptionalLong.empty();
    }

    /** Present for a site's history, which then keeps its own times and whose run times include the launch. */
    default Optional<Window> window() {
        return Optional.empty();
    }

    /** Other events, in time order, with the same origin and window. */
    default Workload withEvents(Supplier<Stream<WorkloadEvent>> events) {
        return of(events, origin(), window());
    }

    /** The number of submissions. */
    default long submissions() {
        try (Stream<WorkloadEvent> events = events()) {
            return events.filter(Submission.class::isInstance).count();
        }
    }

    /** The distinct submitters, in order of first appearance. */
    default List<Submitter> submitters() {
        try (Stream<WorkloadEvent> events = events()) {
            return events.filter(Submission.class::isInstance)
                    .map(event -> ((Submission) event).request())
                    .map(request -> new Submitter(request.user(), request.account(), request.qos()))
                    .distinct()
                    .toList();
        }
    }
}
