package dev.slurmlab.integration.fidelity;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.plugin.PriorityTerm;
import dev.slurmlab.api.plugin.Share;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobState;
import dev.slurmlab.api.site.Association;
import dev.slurmlab.cli.Checkout;
import dev.slurmlab.cli.Recording;
import dev.slurmlab.engine.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * priority/multifactor against what real Slurm's sprio and sshare showed. Real starts and ticks come a few seconds
 * off the simulated ones, so usage is compared within what 32 CPUs use in four seconds.
 */
class RecordedPrioritiesTest {
    private static final double USAGE_TOLERANCE = 32 * 4;
    private static final List<String> TERMS = List.of("age", "assoc", "fairshare", "jobsize", "partition", "qos");

    private final Map<String, DoubleSummaryStatistics> errors = new TreeMap<>();

    @ParameterizedTest
    @CsvSource({
        "priority-factors, 0",
        "priority-age, 30",
        "fairshare-tree, 0",
        "fairshare-classic, 200",
        "fairshare-decay, 200",
        "clock-check, 0"
    })
    void termsAndSharesMatchTheSnapshots(String name, double priorityTolerance) throws IOException {
        Path scenario = Checkout.shared("slurm-recordings").resolve(name);
        for (String recording : List.of("recorded", "recorded-26.05")) {
            replay(scenario, recording, "sprio.txt", this::comparePriorities);
            replay(scenario, recording, "sshare.txt", this::compareShares);
        }

        assertThat(errors).containsKeys("priority", "rawusage", "factor");
        errors.forEach((figure, error) -> {
            double tolerance = switch (figure) {
                case "priority" -> priorityTolerance;
                case "rawusage" -> USAGE_TOLERANCE;
                case "normshares" -> 1e-6;
                case "factor" -> 0.015;
                default -> 0.003;
            };
            // Users with nearly equal usage may swap ranks, which moves a factor by a whole step.
            assertThat(figure.equals("factor") ? error.getAverage() : error.getMax())
                    .as(figure)
                    .isLessThanOrEqualTo(tolerance);
        });
    }

    /** Pauses a run at each snapshot of a file, and hands over the rows by column name. */
    private static void replay(
            Path scenario, String recording, String file, BiConsumer<ClusterState, List<Map<String, String>>> compare)
            throws IOException {
        Path folder = scenario.resolve(recording);
        // Usage jumps as a job ends, so the latencies are those of the recordings and not a draw.
        String completion = "CompletionLatency=" + (recording.endsWith("26.05") ? 0 : 1);
        try (Simulation simulation =
                new Recording(folder).simulation("LaunchLatency=1", completion).build()) {
            for (String snapshot : Splitter.on("## ")
                    .omitEmptyStrings()
                    .split(Files.readString(folder.resolve("snapshots").resolve(file)))) {
                List<String> lines = snapshot.lines().toList();
                if (lines.size() > 2
                        && simulation.runUntil(simulation.origin()
                                + Long.parseLong(lines.get(0).replaceFirst(".*dt=", "")))) {
                    compare.accept(
                            simulation.state(),
                            lines.stream()
                                    .skip(2)
                                    .map(line -> row(lines.get(1), line))
                                    .toList());
                }
            }
        }
    }

    /** Of sprio's two columns named PARTITION, the term is the later. */
    private static Map<String, String> row(String header, String line) {
        Splitter columns = header.contains("|")
                ? Splitter.on('|').trimResults()
                : Splitter.on(' ').omitEmptyStrings();
        Iterator<String> names = columns.split(header.toLowerCase(Locale.ROOT)).iterator();
        Map<String, String> row = new HashMap<>();
        columns.split(line).forEach(value -> row.put(names.next(), value));
        return row;
    }

    private void comparePriorities(ClusterState state, List<Map<String, String>> rows) {
        for (Map<String, String> row : rows) {
            for (Job job : state.jobs()) {
                if (job.state() == JobState.PENDING && job.displayId().equals(row.get("jobid"))) {
                    List<PriorityTerm> terms = state.priorityTerms(job.entry());
                    terms.stream()
                            .filter(term -> TERMS.contains(term.name()) && term.weight() > 0)
                            .forEach(term ->
                                    note(term.name(), (term.value() - number(row, term.name())) / term.weight()));
                    note("priority", (double) job.entry().priority() - number(row, "priority"));
                }
            }
        }
    }

    private void compareShares(ClusterState state, List<Map<String, String>> rows) {
        List<Association> associations = state.site().accounts().associations();
        assertThat(rows).hasSameSizeAs(associations);
        for (Map<String, String> row : rows) {
            Share share = state.shares()
                    .get(IntStream.range(0, associations.size())
                            .filter(at -> associations.get(at).account().equals(row.get("account"))
                                    && associations.get(at).user().equals(row.get("user")))
                            .findFirst()
                            .orElseThrow());
            note("normshares", share.normShares() - number(row, "normshares"));
            note("rawusage", share.rawUsage() - number(row, "rawusage"));
            if (!row.get("fairshare").isEmpty()) {
                note("factor", share.fairShare() - number(row, "fairshare"));
            }
        }
    }

    private void note(String figure, double error) {
        errors.computeIfAbsent(figure, key -> new DoubleSummaryStatistics()).accept(Math.abs(error));
    }

    private static double number(Map<String, String> row, String column) {
        return Double.parseDouble(row.get(column));
    }
}
