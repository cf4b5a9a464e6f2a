package dev.slurmlab.inspect.printing;

import picocli.CommandLine.Option;

/** The options of Slurm's accounting tables. */
public final class ParsableOptions {
    @Option(
            names = {"-n", "--noheader"},
            description = "Leave out the header.")
    private boolean noHeader;

    @Option(
            names = {"-p", "--parsable"},
            description = "End every field with |.")
    private boolean parsable;

    @Option(
            names = {"-P", "--parsable2"},
            description = "Put | between fields.")
    private boolean parsable2;

    public TableStyle.Style style() {
        return new TableStyle.Style(!noHeader, parsable || parsable2, !parsable2, "|");
    }
}
