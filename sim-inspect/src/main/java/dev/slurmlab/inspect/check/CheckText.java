package dev.slurmlab.inspect.check;

import static dev.slurmlab.formats.output.Figures.count;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimap;
import dev.slurmlab.api.Durations;
import dev.slurmlab.api.Tres;
import dev.slurmlab.api.site.Cluster;
import dev.slurmlab.api.site.Partition;
import dev.slurmlab.api.site.Site;
import dev.slurmlab.formats.output.Harmless;
import dev.slurmlab.formats.output.TextTable;
import dev.slurmlab.formats.settings.Finding;
import dev.slurmlab.formats.settings.Support;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Prints a {@link SiteCheck} for a person. */
final class CheckText {
    private static final int WIDTH = 110;

    private final SiteCheck check;
    private final Cluster cluster;
    private final PrintWriter out;

    CheckText(SiteCheck check, PrintWriter out) {
        this.check = check;
        this.out = out;
        cluster = check.site.cluster();
    }

    void print() {
        printTotals();
        out.println();
        partitions().print(out);
        section(
                "Modelled",
                wrapped(check.with(Support.MODELLED).stream()
                        .map(CheckText::generalName)
                        .distinct()
                        .toList()));
        section("Approximated", explained(check.with(Support.APPROXIMATED)));
        section("Not modelled", explained(check.with(Support.NOT_MODELLED)));
        List<Finding> idle = check.with(Support.NO_EFFECT);
        List<String> lines = new ArrayList<>(explained(idle.stream()
                .filter(finding -> finding.note().contains("Simulator"))
                .toList()));
        if (idle.size() > lines.size()) {
            lines.add(count(idle.size(), "setting") + " in all; --json lists them");
        }
        section("No effect on scheduling", lines);
        check.workload.ifPresent(this::printHopeless);
        section(
                "Likely mistakes",
                check.mistakes.isEmpty() ? List.of("none found") : Lists.transform(check.mistakes, Remark::toString));
    }

    private void printTotals() {
        Site site = check.site;
        String why = site.settings().has("SlurmVersion") ? "" : " (SlurmVersion is unset)";
        total("Cluster", (site.settings().text("ClusterName", "") + " as under Slurm " + site.release() + why).strip());
        total(
                "Machine",
                count(cluster.total().get(Tres.NODE), "node"),
                count(check.cpus(), "CPU"),
                count(cluster.total().get(Tres.GPU), "GPU"),
                count(cluster.partitions().size(), "partition"));
        total("Plugins", String.join(", ", check.plugins));
        if (check.associations(true) > 0) {
            total(
                    "Accounts",
                    count(check.associations(false), "account"),
                    count(check.associations(true), "user association"),
                    site.accounts().qos().size() + " QOS");
        } else {
            total(
                    "Accounts",
                    site.hasAccounting()
                            ? "no users were read, so associations are made from the workload"
                            : "accounting is off");
        }
        if (!site.commands().isEmpty()) {
            total("Events", count(check.reservations(), "reservation"), count(check.outages(), "node outage"));
        }
        check.workload.ifPresentOrElse(
                read -> total(
                        "Workload",
                        count(read.jobs(), "job"),
                        count(read.users(), "user"),
                        count(read.commands(), "other event"),
                        "submitted over " + Durations.format(read.span())),
                () -> total("Workload", "none; give one with --workload"));
    }

    private void total(String label, String... parts) {
        out.println(Harmless.line(String.format(Locale.ROOT, "%-9s %s", label, String.join(", ", parts))));
    }

    private TextTable partitions() {
        TextTable table = TextTable.of("Partition", "State", "Nodes", "CPUs", "GPUs", "Tier", "MaxTime", "QOS");
        for (Partition partition : cluster.partitions()) {
            Tres total = cluster.installed(cluster.mask(partition.nodes()));
            table.row(
                    partition.name() + (partition.isDefault() ? "*" : ""),
                    partition.state(),
                    partition.nodes().size(),
                    total.get(Tres.CPU),
                    total.get(Tres.GPU),
                    partition.priorityTier(),
                    Durations.format(partition.maxTime()),
                    partition.qos());
        }
        return table;
    }

    private void printHopeless(WorkloadCheck workload) {
        List<String> lines = new ArrayList<>();
        for (WorkloadCheck.Hopeless group : workload.hopeless()) {
            lines.add(count(group.jobs(), "job") + ": " + group.reason());
            group.examples().forEach(example -> lines.add("    " + example));
        }
        section("Jobs that could never run", lines.isEmpty() ? List.of("none") : lines);
    }

    private void section(String title, List<String> lines) {
        if (!lines.isEmpty()) {
            out.println();
            out.println(title);
            lines.forEach(line -> out.println("  " + Harmless.line(line)));
        }
    }

    /** Settings that share a note are listed together, above it. */
    private static List<String> explained(List<Finding> findings) {
        Multimap<String, String> namesByNote = LinkedHashMultimap.create();
        findings.forEach(finding -> namesByNote.put(finding.note(), generalName(finding)));
        List<String> lines = new ArrayList<>();
        namesByNote.asMap().forEach((note, names) -> {
            lines.addAll(wrapped(List.copyOf(names)));
            lines.add("    " + note);
        });
        return lines;
    }

    private static String generalName(Finding finding) {
        return finding.name().replaceFirst("^PartitionName\\..*\\.", "PartitionName.*.");
    }

    private static List<String> wrapped(List<String> names) {
        List<String> lines = new ArrayList<>();
        for (String name : names) {
            int last = lines.size() - 1;
            if (last >= 0 && lines.get(last).length() + name.length() < WIDTH) {
                lines.set(last, lines.get(last) + ", " + name);
            } else {
                lines.add(name);
            }
        }
        return lines;
    }
}
