package dev.slurmlab.cli;

import dev.slurmlab.api.Location;
import dev.slurmlab.api.Warnings;
import java.io.PrintWriter;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/** Prints each warning and notice once, however many parts of the program give it. */
final class PrintedWarnings implements Warnings {
    private final Supplier<PrintWriter> err;
    private final Set<String> printed = Collections.synchronizedSet(new HashSet<>());

    PrintedWarnings(Supplier<PrintWriter> err) {
        this.err = err;
    }

    @Override
    public void warn(Location location, String message) {
        notice(location, "warning: " + message);
    }

    @Override
    public void notice(Location location, String message) {
        String line = location.prefix(message);
        if (printed.add(line)) {
            err.get().println(line);
        }
    }
}
