package dev.slurmlab.analysis.report;

import dev.slurmlab.analysis.metrics.Group;
import dev.slurmlab.analysis.page.Page;
import dev.slurmlab.formats.output.Csv;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.output.Json;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;

/** The report on one run, or the comparison of several with the first, in each of its forms. */
public final class Report {
    /** The tables that can be written as CSV. */
    public enum Table {
        GROUPS,
        TIMELINE,
        ACCOUNTS,
        JOBS
    }

    private final List<RunProfile> runs;
    private final List<StartDifferences> differences;

    public Report(List<RunProfile> runs) {
        this.runs = List.copyOf(runs);
        differences = StartDifferences.of(runs);
    }

    public Page page() {
        return new ReportPage(runs, differences).build();
    }

    public Json json() {
        return runs.size() == 1 ? ReportJson.run(runs.get(0)) : ReportJson.comparison(runs, differences);
    }

    public void writeCsv(Table table, Writer out) {
        try (Csv csv = new Csv(out)) {
            switch (table) {
                case GROUPS -> ReportCsv.groups(runs, csv);
                case TIMELINE -> ReportCsv.timeline(runs, csv);
                case ACCOUNTS -> ReportCsv.accounts(runs, csv);
                case JOBS -> {
                    if (runs.size() == 1) {
                        ReportCsv.jobs(runs.get(0), csv);
                    } else {
                        ReportCsv.differences(differences, runs.get(0).zone, csv);
                    }
                }
            }
        }
    }

    /** Prints the comparison for a terminal. */
    public void printComparison(PrintWriter out) {
        printScope(out);
        ComparisonTables.headlines(runs, Group.ALL).print(out);
        ComparisonTables.otherJobs(differences).forEach(note -> out.println(Harmless.line(note)));
        for (Group group : runs.get(0).summary().focus()) {
            out.println();
            ComparisonTables.headlines(runs, group).print(out);
        }
        out.println();
        ComparisonTables.starts(differences).print(out);
        out.println();
        out.println(ComparisonTables.CAVEAT);
    }

    /** Says which jobs count, and how many rows are missing. */
    public void printScope(PrintWriter out) {
        boolean alike = runs.stream().map(RunProfile::scope).distinct().count() == 1;
        for (RunProfile run : alike ? runs.subList(0, 1) : runs) {
            out.println("Counted" + (alike ? "" : " in " + Harmless.line(run.name)) + " are the " + run.scope() + ".");
        }
        runs.forEach(run -> run.leftOut().map(Harmless::line).ifPresent(out::println));
    }
}
