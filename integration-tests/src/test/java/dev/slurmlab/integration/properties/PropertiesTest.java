package dev.slurmlab.integration.properties;

import dev.slurmlab.testkit.Check;
import dev.slurmlab.testkit.Invariants;
import dev.slurmlab.testkit.Scenario;
import dev.slurmlab.testkit.Scenarios;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The invariants, for every combination of plugins and with every feature. To search further, set the system
 * properties {@code slurmlab.seed} and {@code slurmlab.tries}.
 */
class PropertiesTest {
    private static final long SEED = Long.getLong("slurmlab.seed", 1);
    private static final int TRIES = Integer.getInteger("slurmlab.tries", 40);

    static Stream<Arguments> combinations() {
        List<Arguments> combinations = new ArrayList<>();
        for (String select : List.of("linear", "cons_res", "cons_tres")) {
            for (String scheduler : List.of("builtin", "backfill")) {
                for (String priority : List.of("basic", "multifactor")) {
                    combinations.add(Arguments.of(select, scheduler, priority, 100 * SEED + combinations.size()));
                }
            }
        }
        return combinations.stream();
    }

    @ParameterizedTest(name = "{0}, {1}, {2}")
    @MethodSource("combinations")
    void everyRunKeepsTheInvariants(String select, String scheduler, String priority, long seed) {
        Arbitrary<Scenario> scenarios = Scenarios.any(
                "SelectType=select/" + select, "SchedulerType=sched/" + scheduler, "PriorityType=priority/" + priority);

        Check.forAll(scenarios, seed, TRIES, Invariants::assertAll);
    }
}
