package dev.slurmlab.cli;

import dev.slurmlab.inspect.printing.TableStyle;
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

    TableStyle.Style style() {
        return new TableStyle.Style(!noHeader, parsable || parsable2, !parsable2, "|");
    }
}
