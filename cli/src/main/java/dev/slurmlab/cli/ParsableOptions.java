package dev.slurmlab.cli;

import dev.slurmlab.inspect.internal.sacct.Layout;
import picocli.CommandLine.Option;

/** The options of Slurm's accounting tables. */
final class ParsableOptions {
    @Option(
            names = {"-n", "--noheader"},
            description = "Leave out the header.")
    boolean noHeader;

    @Option(
            names = {"-p", "--parsable"},
            description = "End every field with |.")
    boolean parsable;

    @Option(
            names = {"-P", "--parsable2"},
            description = "Put | between fields.")
    boolean parsable2;

    Layout.Style style() {
        return new Layout.Style(!noHeader, parsable || parsable2, !parsable2, "|");
    }
}
