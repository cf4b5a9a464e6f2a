package dev.slurmlab.integration.digests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.Warnings;
import dev.slurmlab.api.workload.Workload;
import dev.slurmlab.cli.Checkout;
import dev.slurmlab.cli.Recording;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.formats.SlurmFiles;
import dev.slurmlab.testkit.Check;
import dev.slurmlab.testkit.Scenarios;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** No schedule changes by accident. The system property {@code slurmlab.rewrite} has the file written anew. */
class ScheduleDigestsTest {
    private static final Path FILE = Checkout.ROOT.resolve("integration-tests/src/test/schedule-digests.txt");
    private static final int GENERATED_CASES = 150;

    private static final String HEADER = """
            # Written by .ci/rewrite-digests. A commit that changes a line says which result was wrong, or which input changed.
            # schedule: each record's id, start, end, nodes, state and reason. reasons: the queue's, through the first hours.
            # workload                   records started  schedule          reasons
            """;

    @Test
    void everyScheduleIsAsItWas() throws IOException {
        List<String> lines = new ArrayList<>(HEADER.lines().toList());
        DigestWorkloads.all().forEach((name, scenario) -> {
            for (String release : List.of("22.05", "26.05")) {
                lines.add(new ScheduleDigest()
                        .add(scenario.set("SlurmVersion=" + release)::simulation)
                        .line(name + "/" + release));
            }
        });
        lines.add(warmStart());
        lines.add(recordings());
        lines.add(generated("cons_tres", "backfill", "multifactor", 1));
        lines.add(generated("cons_tres", "builtin", "basic", 2));
        lines.add(generated("cons_res", "backfill", "basic", 3));
        lines.add(generated("linear", "backfill", "multifactor", 4));

        if (Boolean.getBoolean("slurmlab.rewrite")) {
            Files.writeString(FILE, String.join("\n", lines) + "\n");
        }
        List<String> kept = Files.readAllLines(FILE);
        assertThat(lines.stream().filter(line -> !kept.contains(line)))
                .as("digests that are not in %s", FILE)
                .isEmpty();
        assertThat(lines).isEqualTo(kept);
    }

    /** This export begins before its window, so the earlier jobs run as recorded. */
    private static String warmStart() {
        SlurmFiles files = SlurmFiles.of(Checkout.ROOT.resolve("examples/site")).warnings(Warnings.IGNORE);
        Workload history = files.findWorkload().orElseThrow();
        return new ScheduleDigest()
                .add(() -> Simulation.of(files.site(), history).warnings(Warnings.IGNORE))
                .line("warm-start");
    }

    private static String recordings() throws IOException {
        ScheduleDigest digest = new ScheduleDigest();
        Recording.all().forEach(recording -> digest.add(recording::simulation));
        return digest.line("recordings");
    }

    private static String generated(String select, String scheduler, String priority, long seed) {
        ScheduleDigest digest = new ScheduleDigest();
        Check.forAll(
                Scenarios.any(
                        "SelectType=select/" + select,
                        "SchedulerType=sched/" + scheduler,
                        "PriorityType=priority/" + priority),
                seed,
                GENERATED_CASES,
                scenario -> digest.add(scenario::simulation));
        return digest.line("generated/" + select + "/" + scheduler);
    }
}
