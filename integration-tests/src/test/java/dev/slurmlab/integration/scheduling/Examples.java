package dev.slurmlab.integration.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slurmlab.api.plugin.Job;
import dev.slurmlab.api.result.ClusterState;
import dev.slurmlab.api.result.JobRecord;
import dev.slurmlab.cli.Schedules;
import dev.slurmlab.engine.Simulation;
import dev.slurmlab.testkit.Run;
import dev.slurmlab.testkit.Scenario;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Small sites, and ways of looking at their runs. Times are seconds from the origin, a Monday's midnight; -1 is never. */
final class Examples {
    private static final String PLUGINS = """
            SelectType=select/cons_tres
            SelectTypeParameters=CR_Core
            """;

    private static final String LAB = """
            add account lab
            add user alice,bob Account=lab
            """;

    private Examples() {}

    /** Nodes of four CPUs in one partition, under Slurm 22.05 and sched/builtin. */
    static Scenario nodes(int count) {
        return nodes(count, "PartitionName=batch Nodes=ALL Default=YES", "");
    }

    static Scenario nodes(int count, String partitions) {
        return nodes(count, partitions, "");
    }

    /** With a script, alice and bob are in the account lab, and limits are enforced. */
    static Scenario nodes(int count, String partitions, String script) {
        String conf = PLUGINS + "NodeName=n[1-" + count + "] CPUs=4 RealMemory=8000\n" + partitions + "\n";
        String accounting = "AccountingStorageType=accounting_storage/slurmdbd\nAccountingStorageEnforce=limits\n";
        return (script.isEmpty() ? Scenario.of(conf) : Scenario.of(conf + accounting, LAB + script + "\n"))
                .set("SlurmVersion=22.05");
    }

    static Scenario withAccounts(String script) {
        return nodes(4, "PartitionName=batch Nodes=ALL Default=YES", script);
    }

    /** Runs a scenario, and makes sure that the shortcuts changed nothing. */
    static Run run(Scenario scenario) {
        Run fast = scenario.run();
        List<JobRecord> exhaustive = Schedules.of(scenario.simulation().exhaustive(true));
        assertThat(schedule(fast.records())).as("the fast path").isEqualTo(schedule(exhaustive));
        return fast;
    }

    private static List<String> schedule(List<JobRecord> records) {
        return records.stream()
                .map(job -> job.displayId() + " " + job.start() + " " + job.end() + " " + job.nodeList())
                .toList();
    }

    /** The start of every run, by job id, between blanks. */
    static String starts(Scenario scenario) {
        Run run = run(scenario);
        return run.records().stream()
                .sorted(Comparator.comparingLong(JobRecord::id))
                .map(job -> Long.toString(job.started() ? job.start() - run.origin() : -1))
                .collect(Collectors.joining(" "));
    }

    /** The reason that squeue shows for a job at a time; "REJECTED" and the message if Slurm refused it. */
    static String fate(Scenario scenario, long id, long second) {
        return scenario.run().rejections().stream()
                .filter(rejection -> rejection.submission().label() == id)
                .map(rejection ->
                        "REJECTED " + (rejection.detail().isEmpty() ? rejection.message() : rejection.detail()))
                .findAny()
                .orElseGet(() -> at(scenario, second, state -> state.reason(job(state, id))));
    }

    static <T> T at(Scenario scenario, long second, Function<ClusterState, T> reader) {
        try (Simulation simulation = scenario.simulation().exhaustive(true).build()) {
            simulation.runUntil(simulation.origin() + second);
            return reader.apply(simulation.state());
        }
    }

    static Job job(ClusterState state, long id) {
        return state.jobs().stream().filter(job -> job.id() == id).findAny().orElseThrow();
    }

    static List<String> warnings(Scenario scenario) {
        List<String> warnings = new ArrayList<>();
        scenario.simulation()
                .warnings((location, message) -> warnings.add(message))
                .run();
        return warnings;
    }
}
